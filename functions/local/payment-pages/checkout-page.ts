import { html } from 'hono/html';
import type { PaymentOutcome } from '#adapters/memory/payments/checkouts.ts';
import type { Checkout } from '#adapters/memory/payments/records.ts';
import { formatMoney } from '#core/domain/format.ts';
import { planOf } from '#core/domain/plans.ts';
import { CARD_PROBLEMS, cardField, page, type Html } from './layout.ts';

interface Attempt {
  cardNumber: string;
  consent: boolean;
  outcome: PaymentOutcome | null;
}

const UNTRIED: Attempt = { cardNumber: '', consent: false, outcome: null };

export const isEmbedded = (checkout: Checkout): boolean => checkout.cancelUrl === null;

function paymentForm({ offer, consentWording, cancelUrl }: Checkout, { cardNumber, consent, outcome }: Attempt): Html {
  const problem = outcome === 'declined' || outcome === 'unknown-card' ? CARD_PROBLEMS[outcome] : null;
  return html`<p class="price">
      <strong>${formatMoney(offer.amountCents, offer.currency)}</strong>
      ${offer.cycle ? `per ${planOf(offer.cycle).interval}` : 'once'}
    </p>
    <form method="post">
      ${cardField({ cardNumber, problem })}
      ${
        consentWording &&
        html`<label class="consent">
          <input type="checkbox" name="consent" required ${consent && 'checked'} />
          <span>${consentWording}</span>
        </label>`
      }
      ${outcome === 'consent-missing' && html`<p role="alert">Tick the box to agree to the renewal terms.</p>`}
      <button>Pay</button>
    </form>
    ${cancelUrl && html`<p class="leave"><a href="${cancelUrl}">Go back</a></p>`}`;
}

export function checkoutPage(checkout: Checkout, attempt = UNTRIED): Html {
  const frame = { embedded: isEmbedded(checkout) };
  if (checkout.status === 'open') return page(checkout.offer.productName, paymentForm(checkout, attempt), frame);
  if (checkout.status === 'complete') {
    const onward = html`<p><a href="${checkout.successUrl}" target="_top" data-paid>Return to the site</a></p>`;
    return page('This checkout is complete', onward, frame);
  }
  const way = checkout.cancelUrl
    ? html`<a href="${checkout.cancelUrl}">Return to the site</a> to start again.`
    : 'Reload the page to start again.';
  return page('This checkout has expired', html`<p>You have not been charged. ${way}</p>`, frame);
}
