import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { tokens } from '#adapters/tokens.ts';
import { catalogue, PACK, PLANS } from '#core/domain/plans.ts';
import { productionContainer } from '#functions/cloud/container.ts';
import { openLocalBackend } from '#functions/local/container.ts';
import { consents } from '#ports/collections.ts';
import { parseSettings } from '#ports/settings.ts';
import { openTab } from '#tests/account/browser-tab.ts';
import { createWorld } from '#tests/support/world.ts';
import { buildSite } from '../../scripts/site/build.ts';
import { agreedBy, charged } from './money-steps.ts';
import { buyPack, givenSubscriber, liveUntil, planOf } from './steps.ts';

const released = structuredClone(PLANS);

/** The site and the server run with this monthly price from now on. The provider keeps the prices that it has. */
const deploy = (amountCents) => Object.assign(PLANS['pro-monthly'], { amountCents });

afterEach(() => {
  delete PLANS['pro-team'];
  Object.assign(PLANS, structuredClone(released));
});

const buy = (user, amountCents, taxAdded = false) =>
  user.call('createProPurchaseSession', { pricingId: 'pro-monthly', shownPrice: { amountCents, taxAdded } });

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'cold-open-prices-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('a change of price', () => {
  it.each([
    ['the provider has the new price before the deploy, or after a rollback', 1200, 1000, '$10.00'],
    ['the deploy comes before the provider has the new price', 1000, 1200, '$12.00'],
  ])('shows, agrees and charges one number when %s', async (_, atProvider, deployed, words) => {
    deploy(atProvider);
    const world = createWorld();
    deploy(deployed);
    const user = world.newUser();
    world.sandbox.payCheckout((await buy(user, deployed)).clientSecret);
    await liveUntil(world, '2027-02-16');

    expect(await agreedBy(world, user)).toContain(`${words} every month`);
    expect(charged(world)).toEqual([deployed, deployed]);
    expect(await planOf(user)).toMatchObject({ amount: deployed });
  });

  it('leaves present subscribers their price, and shows it to them', async () => {
    const { world, user } = await givenSubscriber();
    deploy(1200);
    await liveUntil(world, '2027-02-16');
    expect(charged(world)).toEqual([1000, 1000]);
    expect(await planOf(user)).toMatchObject({ amount: 1000, nextCharge: { amountCents: 1000 } });
  });

  it('refuses a switch that was previewed before the deploy, though the client does not say what it showed', async () => {
    const { world, user } = await givenSubscriber();
    const pricingId = 'pro-annual';
    async function preview() {
      const { subscriptionId, quotedAt } = await user.call('previewPlanSwitch', { pricingId });
      return { pricingId, subscriptionId, quotedAt: quotedAt.toISOString() };
    }
    const early = await preview();
    PLANS[pricingId].amountCents = 12_000;
    await expect(user.call('switchPlan', early)).rejects.toThrow('The price has changed');
    expect(charged(world)).toEqual([1000]);

    await user.call('switchPlan', await preview());
    expect(charged(world)).toEqual([1000, 11_000]);
  });

  it('records the consent to the new price, when a switch is called off and made again across the deploy', async () => {
    const world = createWorld();
    const user = world.newUser();
    world.sandbox.payCheckout((await user.call('createProPurchaseSession', { pricingId: 'pro-annual' })).clientSecret);
    await world.deliverWebhooks();
    async function switchTo(pricingId) {
      const { subscriptionId, quotedAt } = await user.call('previewPlanSwitch', { pricingId });
      await user.call('switchPlan', { pricingId, subscriptionId, quotedAt: quotedAt.toISOString() });
    }
    await switchTo('pro-monthly');
    await switchTo('pro-annual');
    deploy(1200);
    await switchTo('pro-monthly');
    const agreed = await world.store.matching(consents, 'uid', user.uid);
    expect(agreed.map(({ data }) => data.wording)).toContainEqual(expect.stringContaining('$12.00 every month'));
  });

  it('charges a form that was open during the deploy what it says', async () => {
    const world = createWorld();
    const user = world.newUser();
    const { clientSecret } = await buy(user, 1000);
    deploy(1200);
    world.sandbox.payCheckout(clientSecret);
    await world.deliverWebhooks();
    expect(charged(world)).toEqual([1000]);
    expect(await agreedBy(world, user)).toContain('$10.00 every month');
  });

  it('tells a page that was loaded before the deploy to reload, and opens no checkout', async () => {
    const tab = await openTab();
    tab.network.intercept = (_, send) => (deploy(1200), send());
    await expect(tab.startPurchase('pro-monthly', { taxAdded: false, promoCode: null })).rejects.toMatchObject({
      code: 'aborted',
      message: expect.stringContaining('reload the page'),
    });
    expect(tab.provider.calls).toEqual([]);
  });

  it('does the same for a pack', async () => {
    const { user } = await givenSubscriber();
    const resized = { amountCents: PACK.amountCents, taxAdded: false, credits: PACK.credits + 1 };
    await expect(user.call('createCreditPackCheckoutSession', { shownPrice: resized })).rejects.toThrow('reload');
    const shownPrice = { amountCents: 399, taxAdded: false };
    await expect(user.call('createCreditPackCheckoutSession', { shownPrice })).rejects.toThrow('reload the page');
  });
});

describe('a row that cannot be sold', () => {
  const monthly = released['pro-monthly'];

  it.each([
    ['pro-team', monthly, 'the monthly plan is pro-monthly'],
    ['pro-team', { ...monthly, cycle: 'weekly', interval: 'week' }, 'a plan must be monthly'],
    ['pro-monthly', { ...monthly, interval: 'year' }, 'a plan must be monthly'],
    ['pro-monthly', { ...monthly, amountCents: 12 }, 'at least 50'],
    ['pro-monthly', { ...monthly, amountCents: 999.5 }, 'whole number of cents'],
  ])('is named with its reason: %s, %o', (id, row, reason) => {
    PLANS[id] = row;
    expect(() => catalogue('Cold Open')).toThrow(new RegExp(`^${id} .* cannot be sold: .*${reason}`));
  });

  it('stops the build', async () => {
    const folder = scratchFolder();
    PLANS['pro-team'] = monthly;
    await expect(buildSite({ backend: 'local', outDir: join(folder, 'site') })).rejects.toThrow('cannot be sold');
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe('the tax setting', () => {
  it('is off by default, and reaches both servers', () => {
    expect(parseSettings({}).tax).toBe(false);
    const dataDir = scratchFolder();
    const SETTINGS_FILE = join(dataDir, 'settings.json');
    writeFileSync(SETTINGS_FILE, JSON.stringify({ tax: true }));
    const local = openLocalBackend({ dataDir, env: { SETTINGS_FILE } });
    local.close();
    const cloud = productionContainer(parseSettings({ tax: true }), 'demo-cold-open');
    expect([local.container, cloud].map((root) => root.get(tokens.config).tax)).toEqual([true, true]);
  });

  it('adds no tax, and names none, by default', async () => {
    const { world, user } = await givenSubscriber();
    await buyPack(world, user);
    expect(charged(world).toSorted((a, b) => a - b)).toEqual([499, 1000]);
    expect(await agreedBy(world, user)).not.toContain('tax');
  });

  it('adds tax to Pro and to a pack, and says so in the consent', async () => {
    const world = createWorld({ config: { tax: true } });
    const user = world.newUser();
    world.sandbox.payCheckout((await buy(user, 1000, true)).clientSecret, { country: 'GB' });
    const { url } = await user.call('createCreditPackCheckoutSession');
    world.sandbox.payCheckout(url.split('/').at(-1), { country: 'GB' });

    expect(charged(world).toSorted((a, b) => a - b)).toEqual([599, 1200]);
    expect(await agreedBy(world, user)).toContain('plus any tax');
    expect(await planOf(user)).toMatchObject({ amount: 1000, nextCharge: { amountCents: 1000, taxAdded: true } });
  });

  it('tells a page that says nothing of tax to reload', async () => {
    const world = createWorld({ config: { tax: true } });
    await expect(buy(world.newUser(), 1000, false)).rejects.toThrow('reload the page');
  });
});
