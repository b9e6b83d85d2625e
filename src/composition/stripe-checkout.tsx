import { EmbeddedCheckout, EmbeddedCheckoutProvider } from '@stripe/react-stripe-js';
import type { Stripe, StripeEmbeddedCheckout } from '@stripe/stripe-js';
import { loadStripe } from '@stripe/stripe-js/pure';
import { useEffect, useEffectEvent, useState } from 'react';
import type { CheckoutProps } from './backend.ts';

const BLOCKED = 'The payment form could not be loaded. Check your connection, or allow js.stripe.com in your blocker.';
const FAILED = 'The payment form could not be started. Please try again.';

/** Stripe allows one form on a page, so each waits until the one before it is gone. */
let lastFormGone: Promise<unknown> = Promise.resolve();

interface Started {
  stripe: Stripe;
  options: { clientSecret: string };
}

/**
 * `EmbeddedCheckoutProvider` neither reports a form that fails to start, nor destroys one that is left while starting.
 * So `Checkout` starts and destroys the form, and this gives the provider a Stripe object that returns that form.
 */
function lend(stripe: Stripe, form: StripeEmbeddedCheckout): Stripe {
  const lent = { mount: form.mount.bind(form), unmount: form.unmount.bind(form), destroy: () => {} };
  return {
    ...stripe,
    // The provider requires these four methods, and the spread would miss any that are inherited.
    elements: stripe.elements.bind(stripe),
    createToken: stripe.createToken.bind(stripe),
    createPaymentMethod: stripe.createPaymentMethod.bind(stripe),
    confirmCardPayment: stripe.confirmCardPayment.bind(stripe),
    createEmbeddedCheckoutPage: async () => lent,
  };
}

/** Stripe's embedded checkout. Stripe.js is fetched when this is first shown, and on no other page. */
export function Checkout({ publishableKey, clientSecret, onError }: CheckoutProps & { publishableKey: string }) {
  const [started, setStarted] = useState<Started | null>(null);
  const report = useEffectEvent(onError);

  useEffect(() => {
    let isWanted = true;
    async function start(): Promise<StripeEmbeddedCheckout | null> {
      const stripe = await loadStripe(publishableKey).catch(() => null);
      if (!isWanted) return null;
      const form = await stripe?.createEmbeddedCheckoutPage({ clientSecret }).catch(() => null);
      if (isWanted && stripe && form) setStarted({ stripe: lend(stripe, form), options: { clientSecret } });
      else if (isWanted) report(stripe ? FAILED : BLOCKED);
      return form ?? null;
    }
    const starting = lastFormGone.then(start).catch(() => {
      if (isWanted) report(FAILED);
    });
    return () => {
      isWanted = false;
      setStarted(null);
      lastFormGone = Promise.allSettled([starting.then((form) => form?.destroy())]);
    };
  }, [publishableKey, clientSecret]);

  return (
    started && (
      <EmbeddedCheckoutProvider key={started.options.clientSecret} stripe={started.stripe} options={started.options}>
        <EmbeddedCheckout />
      </EmbeddedCheckoutProvider>
    )
  );
}
