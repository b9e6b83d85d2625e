import { expect, test } from 'vitest';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { walks } from '#ports/collections.ts';

const NOBODY = { idToken: null };

/** These run after the first sweep. The last two move the clock on by five minutes. */
export function format2({ backend, recorded, call, signIn, overviewOf, operate, liveUntil }) {
  const { accounts, devices, launch } = recorded;
  const refresh = ({ refreshToken }) => backend.signIn('refresh', { refreshToken });
  const writerOf = ({ uid }) => operate('getWriter', { uid });

  test.each(Object.entries(recorded.readings))('the console’s %s answers as it did', async (name, answer) => {
    // The sweep has sent the billing mail that the launch was waiting behind.
    const { behindBilling: _, ...lasting } = answer;
    const today = await operate(name);
    // An earlier test has exported the waitlist, which is recorded.
    if (name === 'listActions') today.items = today.items.filter(({ action }) => action !== 'exportWaitlist');
    expect(today).toMatchObject(lasting);
  });

  test('the operators keep their role, and have yet to set up an authenticator app', async () => {
    const emails = [accounts.helpDesk.email, accounts.operator.email];
    expect(await backend.server.admin.listOperators()).toMatchObject(
      emails.map((email) => ({ email, enrolled: false })),
    );
  });

  test('the figures of the past are kept, and so are today’s downloads', async () => {
    const { days } = await operate('getBusinessFigures', { days: 90 });
    expect(days.slice(-32, -1)).toMatchObject(recorded.figures.slice(0, -1));
    expect(days.at(-1)).toMatchObject({ downloads: 3 });
  });

  test('the feed offers each channel its release, and never the withdrawn one', async () => {
    const offered = async (channel, percentile) => (await backend.server.updateFeed(channel, percentile)).version;
    expect([await offered('stable', 0), await offered('stable', 99), await offered('beta', 0)]).toEqual([
      '1.2.0',
      '1.0.0',
      '1.3.0-beta.1',
    ]);
  });

  test('no device is listed', async () => {
    expect(await call(accounts.monthly, 'listDevices')).toEqual({ devices: [] });
  });

  test.each(['byHandOff', 'byProofKey', 'byPastedToken', 'signedOut'])('the desktop %s has no session', async (way) => {
    await expect(refresh(devices[way])).rejects.toThrow('Your session has ended');
  });

  test('the approval that was not collected has ended with the session that gave it', async () => {
    expect(await backend.call('finishDeviceSignIn', NOBODY, devices.uncollected)).toEqual({ status: 'cancelled' });
  });

  test('the unverified account can spend the Free credits that it holds', async () => {
    const { planCredits } = accounts.unverified.answers.overview.creditSummary;
    const { creditSummary } = await call(accounts.unverified, 'spendCredit', { requestId: 'second' });
    expect(creditSummary.planCredits).toBe(planCredits - 1);
  });

  test('it is promised no refill', async () => {
    expect((await overviewOf(accounts.unverified)).userSubscription.freeCredits).toBe('unverified');
  });

  test('a new spelling of the deleted writer’s address is blocked too', async () => {
    const email = recorded.deletedBlocked.email.replace('@', '+1@');
    const session = await backend.signIn('createAccount', { email, password: 'a new beginning' });
    const purchase = backend.call('createProPurchaseSession', session, { pricingId: 'pro-monthly' });
    await expect(purchase).rejects.toThrow(/support@/);
    await backend.call('deleteUserAccount', session, { confirm: true });
  });

  test('a refund of the pack that is not spent leaves the rest of the other', async () => {
    expect((await overviewOf(accounts.twoPacks)).creditSummary.bonusCredits).toBe(190);
    backend.sandbox.refund(accounts.twoPacks.checkoutIds[1]);
    await backend.runChores();
    expect((await overviewOf(accounts.twoPacks)).creditSummary.bonusCredits).toBe(90);
  });

  test('both packs count as bought, and only the new refund is mailed', async () => {
    expect((await overviewOf(accounts.twoPacks)).packsBought).toBe(2);
    const { mail } = await writerOf(accounts.twoPacks);
    expect(mail.filter(({ subject }) => subject.startsWith('Your refund'))).toHaveLength(1);
  });

  test('the code that is in use goes on lowering the renewal', async () => {
    expect((await overviewOf(accounts.discounted)).userSubscription.nextCharge).toMatchObject({ amountCents: 500 });
  });

  test('another spelling of that writer’s address cannot use the code again', async () => {
    const email = accounts.discounted.email.replace('@', '+1@');
    const { refreshToken } = await backend.signIn('createAccount', { email, password: 'a new beginning' });
    await backend.signIn('sendVerificationMail', { refreshToken });
    await backend.signIn('verifyEmail', { code: backend.mailbox.list(email)[0].text.match(/oobCode=(\w+)/)[1] });
    const session = await refresh({ refreshToken });
    const purchase = backend.call('createProPurchaseSession', session, { pricingId: 'pro-monthly', promoCode: 'HALF' });
    expect((await purchase).codeRefusal).toContain('you have used it');
    await backend.call('deleteUserAccount', session, { confirm: true });
  });

  test('the writer who lost a dispute is blocked', async () => {
    const purchase = call(accounts.blocked, 'createProPurchaseSession', { pricingId: 'pro-monthly' });
    await expect(purchase).rejects.toThrow(/support@/);
  });

  test('the suspended writer cannot sign in', async () => {
    await expect(signIn(recorded.suspended)).rejects.toThrow(/disabled|suspended/i);
  });

  test('the console finds a writer by a name that only the sign-in service held', async () => {
    const found = async (query) => (await operate('findWriters', { query })).items.map(({ uid }) => uid);
    // No writer of the fixture has a name, so one is given to the sign-in service alone, and the migration runs again.
    const { refreshToken } = await signIn(accounts.annual);
    await backend.signIn('setDisplayName', { refreshToken, name: 'Zoë O’Neil' });
    expect(await found('zoe')).toEqual([]);
    await backend.ports.store.transact(async (transaction) => transaction.remove(walks, 'search-terms'));
    await backend.runChores();
    expect([await found('zoe'), await found('O’Neil')]).toEqual([[accounts.annual.uid], [accounts.annual.uid]]);
  });

  test('the link that was mailed changes the address', async () => {
    const { email, code } = recorded.addressChange;
    expect(await backend.call('confirmEmailChange', NOBODY, { code })).toMatchObject({ status: 'changed', email });
    expect((await signIn({ email })).user.uid).toBe(accounts.moving.uid);
  });

  test('the refund that was cut short is finished, and ends Pro', async () => {
    await liveUntil(Date.parse(recorded.at) + 5 * MINUTE_MS);
    const { payments, plan } = await writerOf(accounts.refunding);
    expect(payments).toMatchObject([{ amountCents: 1000, refundedCents: 1000 }]);
    expect(plan.planId).toBe('free');
  });

  test('the launch mail reaches the other half, and nobody twice', async () => {
    const copiesTo = (email) => backend.mailbox.list(email).filter(({ subject }) => subject === launch.subject).length;
    expect(launch.everyone.map(copiesTo)).toEqual([1, 1, 1, 1, 1, 1]);
    expect((await operate('getLaunch')).mailing).toMatchObject({ status: 'finished', sent: 6 });
    const subscribed = async ({ token }) => (await backend.server.describeUnsubscribeLink(token)).subscribed;
    expect(await Promise.all(launch.mailed.map(subscribed))).toEqual([false, true, true]);
  });
}
