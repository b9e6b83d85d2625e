import * as v from 'valibot';
import { Count } from './records/account.ts';

export const Invoice = v.object({
  id: v.string(),
  number: v.nullable(v.string()),
  /** In seconds. */
  created: Count,
  /** In cents. */
  amountPaid: Count,
  /** In cents: how much of that has been refunded. */
  amountRefunded: Count,
  /** In cents, beside that: what is ordered as a refund, and not sent yet. */
  amountRefundPending: Count,
  currency: v.string(),
  /** `paid`, `open`, `void`, `uncollectible`, or another of the provider's words. */
  status: v.string(),
  invoicePdfUrl: v.nullable(v.string()),
  /** In cents: what the invoice asks for, whether or not it has been paid. */
  amountDue: Count,
  /** The provider's page on which an open invoice is paid. It expires, so do not keep it. */
  payUrl: v.nullable(v.string()),
});
export type Invoice = v.InferOutput<typeof Invoice>;
