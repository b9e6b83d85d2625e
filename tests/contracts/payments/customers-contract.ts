import { expect, test } from 'vitest';
import { openPackCheckout, openProCheckout, SITE } from './drivers.ts';

export function customersContract(open) {
  test('racing and repeated calls give one customer, and a replacement is another', async () => {
    const { payments } = await open();
    const user = { uid: crypto.randomUUID(), email: 'mara@example.com', replaces: null };
    const [first, second] = await Promise.all([payments.createCustomer(user), payments.createCustomer(user)]);
    expect(second).toBe(first);
    expect(await payments.createCustomer({ ...user, email: 'new@example.com' })).toBe(first);
    expect(await payments.createCustomer({ ...user, replaces: first })).not.toBe(first);
    expect(await payments.fetchBilling(first)).toEqual({
      customerDeleted: false,
      subscriptions: [],
      packs: [],
      payments: [],
      hasPendingPayment: false,
      creditBalanceCents: 0,
      asOf: expect.any(Date),
    });
  });

  test('a customer’s address can be changed, and a deleted one is left alone', async () => {
    const { payments, newCustomer } = await open();
    const id = await newCustomer();
    await payments.setCustomerEmail(id, 'moved@example.org');
    expect(await payments.findCustomer(id)).toMatchObject({ email: 'moved@example.org' });
    await payments.deleteCustomer(id);
    await payments.setCustomerEmail(id, 'again@example.org');
    expect(await payments.findCustomer(id)).toBeNull();
    await expect(payments.setCustomerEmail('cus_unknown', 'a@example.org')).rejects.toMatchObject({
      code: 'not-found',
    });
  });

  test('deleting a customer ends everything, and can be done again', async () => {
    const { payments, newCustomer, subscribe } = await open();
    const id = await newCustomer();
    await subscribe(id);
    await openPackCheckout(payments, id);
    await payments.deleteCustomer(id);
    await payments.deleteCustomer(id);
    const { customerDeleted, subscriptions } = await payments.fetchBilling(id);
    expect(customerDeleted).toBe(true);
    expect(subscriptions.filter(({ status }) => status !== 'ended')).toEqual([]);
    expect(await payments.listOpenCheckouts(id)).toEqual([]);
    await expect(openProCheckout(payments, id)).rejects.toMatchObject({ code: 'not-found' });
    await expect(payments.openPortal(id, SITE)).rejects.toMatchObject({ code: 'not-found' });
  });

  test.for([
    ['fetchBilling', 'cus_unknown'],
    ['deleteCustomer', 'cus_unknown'],
    ['expireCheckout', 'cs_unknown'],
    ['findReceiptUrl', 'cs_unknown'],
    ['cancelAtPeriodEnd', 'sub_unknown'],
    ['renew', 'sub_unknown'],
    ['payWithChosenCard', 'sub_unknown'],
    ['endPromotion', 'promo_unknown'],
  ])('%s does not find %s', async ([method, id]) => {
    const { payments } = await open();
    await expect(payments[method](id)).rejects.toMatchObject({ code: 'not-found' });
  });

  test('open checkouts are listed newest first, and expiring one twice is harmless', async () => {
    const { payments, newCustomer } = await open();
    const id = await newCustomer();
    const pro = await openProCheckout(payments, id);
    const pack = await openPackCheckout(payments, id);
    expect(pro.clientSecret).toContain('_secret_');
    expect(pack.url).toMatch(/^https?:/);
    expect(await payments.listOpenCheckouts(id)).toEqual([pack.sessionId, pro.sessionId]);
    await payments.expireCheckout(pro.sessionId);
    await payments.expireCheckout(pro.sessionId);
    expect(await payments.listOpenCheckouts(id)).toEqual([pack.sessionId]);
    expect(await payments.findReceiptUrl(pack.sessionId)).toBeNull();
  });

  test('the portal has an address', async () => {
    const { payments, newCustomer } = await open();
    expect(await payments.openPortal(await newCustomer(), `${SITE}/profile/billing`)).toMatch(/^https?:/);
  });

  test('a webhook is trusted for its exact bytes only', async () => {
    const { payments, sign } = await open();
    const body = JSON.stringify({ id: 'evt_1', data: { object: { id: 'in_1', customer: 'cus_1' } } }, null, 2);
    expect(await payments.readWebhook(body, sign(body))).toEqual({ customerId: 'cus_1' });
    const forgeries = [
      [body.replace('cus_1', 'cus_2'), sign(body)],
      [JSON.stringify(JSON.parse(body)), sign(body)],
      [body, sign(body).replace(/^t=\d+/, 't=1')],
      [body, ''],
      ['not JSON', sign('not JSON')],
    ];
    for (const [rawBody, signature] of forgeries) {
      await expect(payments.readWebhook(rawBody, signature)).rejects.toMatchObject({ code: 'invalid-argument' });
    }
  });

  test('a webhook about no customer is nobody’s', async () => {
    const { payments, sign } = await open();
    const body = JSON.stringify({ id: 'evt_1', data: { object: { id: 'prod_1', object: 'product' } } });
    expect(await payments.readWebhook(body, sign(body))).toBeNull();
  });
}
