import { pagePath } from '#adapters/memory/payments/page-paths.ts';

/** Runs in the browser. Like Stripe.js, it allows one embedded checkout at a time. */
function install(origin: string, checkoutPath: string): void {
  let isTaken = false;

  async function createEmbeddedCheckoutPage({ clientSecret }) {
    if (isTaken) throw new Error('You cannot have multiple Embedded Checkout objects.');
    const [, sessionId] = /^(cs_\w+)_secret_\w+$/.exec(clientSecret) ?? [];
    if (!sessionId) throw new Error('Invalid clientSecret.');
    isTaken = true;
    // A test can set this to keep the form from starting, or to make it fail.
    await window.beforeStripeForm?.().catch((error) => {
      isTaken = false;
      throw error;
    });

    const frame = document.createElement('iframe');
    frame.title = 'Secure checkout';
    frame.src = origin + checkoutPath + sessionId;
    Object.assign(frame.style, { display: 'block', width: '100%', height: '480px', border: '0' });
    function listen({ source, data }) {
      if (source !== frame.contentWindow) return;
      if (data.returnUrl) location.assign(data.returnUrl);
      else frame.style.height = `${data.heightPx}px`;
    }
    addEventListener('message', listen);
    return {
      mount: (element) => element.append(frame),
      unmount: () => frame.remove(),
      destroy() {
        removeEventListener('message', listen);
        frame.remove();
        isTaken = false;
      },
    };
  }

  function Stripe(publishableKey: string) {
    if (!publishableKey.startsWith('pk_')) throw new Error('You should use a publishable key with Stripe.js.');
    const unused = ['elements', 'createToken', 'createPaymentMethod', 'confirmCardPayment'].map((name) => [
      name,
      () => Promise.reject(new Error(`The stand-in for Stripe.js has no ${name}.`)),
    ]);
    return { ...Object.fromEntries(unused), createEmbeddedCheckoutPage };
  }
  Stripe.version = 'endive';
  window.Stripe = Stripe;
}

export const stripeJs = (origin: string): string =>
  `(${install.toString()})(${JSON.stringify(origin)}, ${JSON.stringify(pagePath('checkout', ''))});`;

/** Makes a Playwright page or context get the stand-in when it asks for Stripe.js. */
export const answerStripeJs = (browser, standInUrl: string): Promise<unknown> =>
  browser.route('https://js.stripe.com/**', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: stripeJs(standInUrl) }),
  );
