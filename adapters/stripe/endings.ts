import type Stripe from 'stripe';
import { unlessAlready } from './errors.ts';
import { chargesOfInvoice, voidInvoice } from './invoices.ts';
import { everyPage, PAGE } from './objects.ts';
import { isPaidBeyond } from './paid-periods.ts';
import { refundRest } from './refunds.ts';
import { statusOf } from './subscriptions.ts';

/** If an ending is cut short, this tells the invoice that we stopped from one that the operator wrote off. */
export const isBeingEnded = (invoice: Stripe.Invoice): boolean => invoice.metadata?.stopped_for === 'ending';

const listByStatus = (stripe: Stripe, subscription: string, status: Stripe.InvoiceListParams.Status) =>
  everyPage(stripe.invoices.list({ subscription, status, ...PAGE }));

const stopInvoice = (stripe: Stripe, { id, status }: Stripe.Invoice) =>
  unlessAlready(
    stripe.invoices.update(id, { auto_advance: false, metadata: { stopped_for: 'ending' } }),
    async () => (await stripe.invoices.retrieve(id)).status !== status,
  );

/**
 * Afterwards, no payment can slip in before the subscription is ended. A subscription's draft can be neither deleted
 * nor voided, only stopped. Drafts go first, since one can open meanwhile. Returns them.
 */
async function stopCollecting(stripe: Stripe, subscription: string): Promise<Stripe.Invoice[]> {
  const drafts = await listByStatus(stripe, subscription, 'draft');
  for (const draft of drafts) await stopInvoice(stripe, draft);
  for (const invoice of await listByStatus(stripe, subscription, 'open')) {
    await stopInvoice(stripe, invoice);
    await voidInvoice(stripe, invoice.id);
  }
  return drafts;
}

const resumeDraft = (stripe: Stripe, { id, auto_advance }: Stripe.Invoice) =>
  unlessAlready(
    stripe.invoices.update(id, { auto_advance, metadata: { stopped_for: '' } }),
    async () => (await stripe.invoices.retrieve(id)).status !== 'draft',
  );

const cancel = (stripe: Stripe, id: string) =>
  unlessAlready(
    stripe.subscriptions.cancel(id),
    async () => statusOf(await stripe.subscriptions.retrieve(id)) === 'ended',
  );

export async function endNow(stripe: Stripe, id: string): Promise<void> {
  await stopCollecting(stripe, id);
  await cancel(stripe, id);
}

export async function refundAndEnd(stripe: Stripe, id: string): Promise<void> {
  await stopCollecting(stripe, id);
  for (const invoice of await listByStatus(stripe, id, 'paid')) {
    for (const charge of await chargesOfInvoice(stripe, invoice.id)) await refundRest(stripe, charge, 'duplicate');
  }
  await cancel(stripe, id);
}

export async function endIfUnpaid(stripe: Stripe, id: string, paidThrough: Date): Promise<void> {
  const subscription = await stripe.subscriptions.retrieve(id);
  if (await isPaidBeyond(stripe, subscription, paidThrough)) return;
  const drafts = await stopCollecting(stripe, id);
  if (!(await isPaidBeyond(stripe, subscription, paidThrough))) return cancel(stripe, id);
  for (const draft of drafts) await resumeDraft(stripe, draft);
}
