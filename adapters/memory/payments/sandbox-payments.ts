import type { Offer } from '#ports/server/payments.ts';
import type { ShelvesPort } from '#ports/server/shelf.ts';
import type { ClockPort, IdsPort } from '#ports/server/system.ts';
import { openCustomerRecords } from './customer-records.ts';
import { TEST_CARDS } from './cards.ts';
import { byId } from './change.ts';
import { closeDispute, findCharge, openDispute, refund, refundableCents } from './charges.ts';
import { payCheckout, settleCheckout, type PaymentAttempt } from './checkouts.ts';
import { deleteCustomer, updateCard } from './customers.ts';
import { openOutbox } from './outbox.ts';
import { sessionIdOf } from './page-paths.ts';
import { sandboxPort } from './payments-port.ts';
import type { Customer, SandboxEvent } from './records.ts';
import { scheduleCancellation, undoCancellation } from './subscriptions.ts';
import { toDate } from './time.ts';
import { eventBody, webhookSigner } from './webhooks.ts';

interface SandboxOptions {
  shelves: ShelvesPort;
  clock: ClockPort;
  ids: IdsPort;
  catalogue: Offer[];
  /** The origin of the server that mounts the payment pages. */
  origin: string;
}

const paymentsOf = (customer: Customer) =>
  customer.charges.map((charge) => {
    const invoice = customer.invoices.find((each) => each.id === charge.invoiceId);
    return {
      id: charge.id,
      customerId: customer.id,
      email: customer.email,
      lookupKey: charge.offer.lookupKey,
      sessionId: charge.checkoutId,
      subscriptionId: invoice?.subscriptionId ?? null,
      period: invoice ? { start: toDate(invoice.createdAt), end: toDate(invoice.periodEnd) } : null,
      amountCents: charge.amountCents,
      refundableCents: refundableCents(charge),
      paidAt: toDate(charge.createdAt),
      refunds: charge.refunds.map(({ id, amountCents, createdAt }) => ({ id, amountCents, at: toDate(createdAt) })),
      disputes: charge.disputes,
    };
  });

export type SandboxPayments = ReturnType<typeof createSandboxPayments>;

/** A payment provider that behaves like Stripe: its port, and all that a buyer, a bank or the dashboard can do to it. */
export function createSandboxPayments(options: SandboxOptions) {
  const { clock, ids, catalogue, origin } = options;
  const outbox = openOutbox(options);
  const records = openCustomerRecords(options, outbox);
  // Events are signed as they leave, so the secret need not outlive the process.
  const signer = webhookSigner(ids.random(), clock);

  function signEvent(event: SandboxEvent): { rawBody: string; signature: string } {
    const rawBody = eventBody(event);
    return { rawBody, signature: signer.sign(rawBody) };
  }

  return {
    port: sandboxPort({ records, catalogue, origin, signer }),

    /** The customer with this id, or who owns the object with this id. */
    customer: records.read,
    customers: () => records.readAll(),
    /** Every successful charge of one customer or of all, with its refunds and disputes. */
    listCharges: (customerId?: string) =>
      (customerId ? [records.read(customerId)] : records.readAll()).flatMap(paymentsOf),

    payCheckout(sessionIdOrSecret: string, attempt: PaymentAttempt = {}) {
      const id = sessionIdOf(sessionIdOrSecret);
      return records.change(id, (change) => payCheckout(change, byId(change.customer.checkouts, id), attempt));
    },
    settleCheckout: (id: string, outcome: 'paid' | 'failed' = 'paid') =>
      records.change(id, (change) => settleCheckout(change, byId(change.customer.checkouts, id), outcome)),

    /** The card on file is declined from now on, until the customer gives a new one. */
    failNextRenewal: (customerId: string) =>
      records.change(customerId, ({ customer }) => {
        customer.cardDeclines = true;
      }),
    updateCard: (customerId: string, cardNumber: string = TEST_CARDS.pays) =>
      records.change(customerId, (change) => updateCard(change, cardNumber)),
    cancelInPortal: (id: string) =>
      records.change(id, (change) => scheduleCancellation(change, byId(change.customer.subscriptions, id), 'portal')),
    renewInPortal: (id: string) =>
      records.change(id, (change) => undoCancellation(change, byId(change.customer.subscriptions, id))),
    deleteCustomer: (customerId: string) => records.change(customerId, deleteCustomer),

    /** Takes a charge's id or its checkout's. With no amount, all that is left. */
    refund: (id: string, amountCents?: number) =>
      records.change(id, (change) => refund(change, findCharge(change.customer, id), amountCents)),
    openDispute: (id: string, amountCents?: number) =>
      records.change(id, (change) => openDispute(change, findCharge(change.customer, id), amountCents)),
    closeDispute: (id: string, outcome: 'won' | 'lost') =>
      records.change(id, (change) => closeDispute(change, id, outcome)),

    /** Sends every event that is due. One whose `receive` rejects is sent again later. */
    async deliverWebhooks(receive: (rawBody: string, signature: string, event: SandboxEvent) => Promise<unknown>) {
      records.catchUpAll();
      return outbox.deliver((event) => {
        const { rawBody, signature } = signEvent(event);
        return receive(rawBody, signature, event);
      });
    },
    /** Empties the outbox, for a caller that delivers the events in its own way, or never. */
    takeEvents(): SandboxEvent[] {
      records.catchUpAll();
      return outbox.takeAll();
    },
    signEvent,
    sign: (rawBody: string) => signer.sign(rawBody),
  };
}
