import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '#core/domain/calendar.ts';
import { mailQueue } from '#ports/collections.ts';
import { createWorld } from '#tests/support/world.ts';
import { charged, editSubscriptions, hear, MAIL, mailText, switchTo } from './money-steps.ts';
import { buyPack, forget, givenSubscriber, interceptor, liveUntil, openCheckout, planOf, subjectsTo } from './steps.ts';

/** The amounts of the receipts, oldest first, in whichever mail they came. */
const receipted = (world, user) =>
  world.mailbox
    .list(user.email)
    .toReversed()
    .flatMap(({ text }) => /^Paid: \$(.*)$/m.exec(text)?.[1] ?? [])
    .map((dollars) => Math.round(dollars * 100));

describe('a receipt', () => {
  it('is part of the welcome, with the amount, the tax, the method and the invoice', async () => {
    const { world, user } = await givenSubscriber({ config: { tax: true } });
    await hear(world);
    const [invoice] = (await user.call('getUserInvoices')).invoices;

    expect(subjectsTo(world, user)).toEqual([MAIL.welcome]);
    const text = mailText(world, user, MAIL.welcome);
    expect(text).toContain(
      `For: Cold Open Pro, until February 15, 2027 (UTC)\nPaid: $11.00\nOf which tax: $1.00\nDate: January 15, 2027 (UTC)\nMethod: Visa ending in 4242\nInvoice: ${invoice.number}`,
    );
    expect(text).toContain(invoice.invoicePdfUrl);
  });

  it('comes once for each purchase, renewal, pack and switch, however often they are seen', async () => {
    const { world, user } = await givenSubscriber();
    await liveUntil(world, '2027-02-16');
    await buyPack(world, user);
    await switchTo(user, 'pro-annual');
    await Promise.all([user.call('syncUserBilling'), user.call('syncUserBilling'), hear(world)]);
    for (const day of ['2027-05-01', '2027-05-18', '2027-09-01', '2028-02-20']) {
      await liveUntil(world, day);
      await user.call('syncUserBilling');
    }
    await hear(world);

    expect(charged(world)).toHaveLength(5);
    expect(receipted(world, user).toSorted()).toEqual(charged(world).toSorted());
    const alone = world.mailbox.list(user.email).filter(({ subject }) => subject === MAIL.receipt);
    // Newest first: the annual renewal and the switch can be withdrawn from, and the monthly renewal cannot.
    expect(alone.map(({ text }) => text.includes('/cancel'))).toEqual([true, true, false]);
    expect(mailText(world, user, 'Your 100 add-on credits')).toMatch(
      /Paid: \$4\.99\n.*\n.*\nMethod: Visa ending in 4242/,
    );
  });

  it('comes for each renewal that an outage kept from us', async () => {
    const { world, user } = await givenSubscriber();
    await liveUntil(world, '2027-06-20');
    expect(receipted(world, user)).toEqual(Array(6).fill(1000));
  });

  it('is no news again after a sync in the very second that it is forgotten', async () => {
    const { world, user } = await givenSubscriber({}, 'pro-annual');
    const paidAt = world.clock.now().getTime();
    await hear(world);
    // The provider's clock has whole seconds, so it is behind ours.
    world.clock.set(new Date(paidAt + 90 * DAY_MS + 500));
    await user.call('syncUserBilling');
    await forget(world, mailQueue);
    await user.call('syncUserBilling');
    expect(await world.store.page(mailQueue, { limit: 10 })).toEqual([]);
  });

  it('does not come for a payment that failed', async () => {
    const { world, user, customerId } = await givenSubscriber();
    world.sandbox.failNextRenewal(customerId);
    await liveUntil(world, '2027-02-16');
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome, MAIL.failed]);
  });

  it('waits for the welcome if the provider shows the payment before the subscription', async () => {
    const ports = interceptor();
    const world = createWorld({ wrap: ports.wrap });
    const user = world.newUser();
    const catchUp = editSubscriptions(ports, () => ({ status: 'incomplete', paidPeriods: [], paidThrough: null }));
    world.sandbox.payCheckout(await openCheckout(user));
    await hear(world);
    catchUp();
    await user.call('syncUserBilling');
    await hear(world);
    expect(subjectsTo(world, user)).toEqual([MAIL.welcome]);
    expect(receipted(world, user)).toEqual([1000]);
  });

  it('comes an hour after a charge that was made in the dashboard', async () => {
    const { world, user } = await givenSubscriber();
    world.sandbox.chargeOnce((await planOf(user)).stripeCustomerId, 2500);
    await hear(world);
    await liveUntil(world, new Date(world.clock.now().getTime() + HOUR_MS));
    expect(receipted(world, user)).toEqual([1000, 2500]);
  });
});
