import type Stripe from 'stripe';
import { unlessAlready } from './errors.ts';
import { chargesOfInvoice, listByStatus } from './invoices.ts';
import { isPaidBeyond } from './paid-periods.ts';
import { refundRest } from './refunds.ts';
import { resumeDrafts, stopCollecting } from './stopped-invoices.ts';
import { statusOf } from './subscriptions.ts';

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
  const isPaid = () => isPaidBeyond(stripe, subscription, paidThrough);
  if (await isPaid()) return resumeDrafts(stripe, id);
  await stopCollecting(stripe, id);
  return (await isPaid()) ? resumeDrafts(stripe, id) : cancel(stripe, id);
}
