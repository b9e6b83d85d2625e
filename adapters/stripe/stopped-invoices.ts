import type Stripe from 'stripe';
import { unlessAlready } from './errors.ts';
import { listByStatus, voidInvoice } from './invoices.ts';

/** If an ending is cut short, this tells the invoice that we stopped from one that the operator wrote off. */
export const isBeingEnded = (invoice: Stripe.Invoice): boolean => invoice.metadata?.stopped_for === 'ending';

const setStopped = (stripe: Stripe, { id, status }: Stripe.Invoice, isStopped: boolean) =>
  unlessAlready(
    stripe.invoices.update(id, { auto_advance: !isStopped, metadata: { stopped_for: isStopped ? 'ending' : '' } }),
    async () => (await stripe.invoices.retrieve(id)).status !== status,
  );

/**
 * Afterwards, no payment can slip in before the subscription is ended. A subscription's draft can be neither deleted
 * nor voided, only stopped. Drafts go first, since one can open meanwhile.
 */
export async function stopCollecting(stripe: Stripe, subscription: string): Promise<void> {
  for (const draft of await listByStatus(stripe, subscription, 'draft')) {
    // One that somebody else has stopped is not ours to resume, so it gets no mark.
    if (draft.auto_advance) await setStopped(stripe, draft, true);
  }
  for (const invoice of await listByStatus(stripe, subscription, 'open')) {
    await setStopped(stripe, invoice, true);
    await voidInvoice(stripe, invoice.id);
  }
}

/** For a subscription that goes on after all, whichever try at ending it stopped them. */
export async function resumeDrafts(stripe: Stripe, subscription: string): Promise<void> {
  const drafts = await listByStatus(stripe, subscription, 'draft');
  for (const draft of drafts.filter(isBeingEnded)) await setStopped(stripe, draft, false);
}
