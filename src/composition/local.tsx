import { useEffect, useState, type ComponentType } from 'react';
import { browserOptions, fetchStripeKey } from '#adapters/http/browser.ts';
import { httpClientModule } from '#adapters/http/module.ts';
import type { Backend, CheckoutProps } from './backend.ts';

/** One build serves both providers: the server says whether it was started with Stripe's keys. */
async function loadForm(): Promise<ComponentType<CheckoutProps>> {
  const publishableKey = await fetchStripeKey();
  if (publishableKey === null) return (await import('./sandbox-checkout.tsx')).Checkout;
  const stripe = await import('./stripe-checkout.tsx');
  return (props) => <stripe.Checkout publishableKey={publishableKey} {...props} />;
}

function Checkout(props: CheckoutProps) {
  const [form, setForm] = useState<{ Form: ComponentType<CheckoutProps> } | 'loading' | 'failed'>('loading');
  const { onError } = props;

  useEffect(() => {
    loadForm().then(
      (Form) => setForm({ Form }),
      () => setForm('failed'),
    );
  }, []);

  useEffect(() => {
    if (form === 'failed') onError('The payment form could not be loaded.');
  }, [form, onError]);

  return typeof form === 'string' ? null : <form.Form {...props} />;
}

export const backend: Backend = { module: httpClientModule(browserOptions()), Checkout };
