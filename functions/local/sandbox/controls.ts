import * as v from 'valibot';
import type { SandboxPayments } from '#adapters/memory/payments/sandbox-payments.ts';
import { isRunning } from '#adapters/memory/payments/subscriptions.ts';
import { DAY_MS } from '#core/domain/calendar.ts';
import { normalizeEmail } from '#core/domain/email.ts';
import { AppError } from '#ports/errors.ts';
import type { Chores } from '../chores.ts';
import { parseRequest } from '../requests.ts';
import type { Services } from '../services.ts';

export const MAX_STEP_DAYS = 3660;

/** Short enough that no reminder and no grace period is jumped over. */
const STRIDE_MS = 3 * DAY_MS;

const STEP_PROBLEM = `The clock moves forward only, by at most ${MAX_STEP_DAYS} days at a time.`;
const AMOUNT_PROBLEM = 'Expected a whole number of cents.';

const email = v.pipe(v.string('Expected an e-mail address.'), v.transform(normalizeEmail));
const ClockStep = v.object(
  {
    ms: v.pipe(
      v.number(STEP_PROBLEM),
      v.integer(STEP_PROBLEM),
      v.minValue(0, STEP_PROBLEM),
      v.maxValue(MAX_STEP_DAYS * DAY_MS, STEP_PROBLEM),
    ),
  },
  'Expected "ms".',
);
const Subscriber = v.object({ email }, 'Expected "email".');
const Refund = v.object(
  {
    email,
    chargeId: v.optional(v.string('Expected an id.')),
    amountCents: v.optional(v.pipe(v.number(AMOUNT_PROBLEM), v.integer(AMOUNT_PROBLEM))),
  },
  'Expected "email".',
);

export const subscribers = (payments: SandboxPayments) =>
  payments.customers().filter(({ subscriptions }) => subscriptions.some(isRunning));

/** Newest first for each buyer. */
export const refundablePacks = (payments: SandboxPayments) =>
  payments
    .listCharges()
    .filter((charge) => charge.lookupKey === 'credit-pack' && charge.refundableCents > 0)
    .toReversed();

/** What `/sandbox` can do, by name. Each answers once its webhooks, sweep and mail are through. */
export function sandboxControls({ clock, payments }: Services, chores: Chores) {
  const controls = new Map<string, (sandbox: SandboxPayments, input: unknown) => Promise<unknown>>([
    [
      'advance-clock',
      async (_, input) => {
        let leftMs = parseRequest(ClockStep, input).ms;
        do {
          clock.advanceBilling(Math.min(leftMs, STRIDE_MS));
          await chores.sweep();
          leftMs -= STRIDE_MS;
        } while (leftMs > 0);
      },
    ],
    [
      'fail-next-renewal',
      (sandbox, input) => {
        const wanted = parseRequest(Subscriber, input);
        const customer = subscribers(sandbox).findLast((each) => each.email === wanted.email);
        if (!customer) throw new AppError('not-found', 'That address has no subscription.');
        sandbox.failNextRenewal(customer.id);
        return chores.deliver();
      },
    ],
    [
      'refund-pack',
      (sandbox, input) => {
        const wanted = parseRequest(Refund, input);
        const pack = refundablePacks(sandbox).find(
          (each) => each.email === wanted.email && each.id === (wanted.chargeId ?? each.id),
        );
        if (!pack) throw new AppError('not-found', 'That address has no pack to refund.');
        sandbox.refund(pack.id, wanted.amountCents);
        return chores.deliver();
      },
    ],
  ]);

  return async (name: string, input: unknown): Promise<void> => {
    const control = controls.get(name);
    if (!control) throw new AppError('not-found', 'The sandbox has no such control.');
    if (!payments) throw new AppError('unimplemented', 'Stripe takes the payments here. Use its dashboard.');
    await control(payments, input);
  };
}
