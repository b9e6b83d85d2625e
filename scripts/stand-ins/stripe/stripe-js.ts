import type { BrowserContext, Page } from '@playwright/test';
import { pagePath } from '#adapters/memory/payments/page-paths.ts';

declare global {
  /** A test can set this to keep the form from starting, or to make it fail. */
  var beforeStripeForm: (() => Promise<void>) | undefined;
}

/** Runs in the browser. Like Stripe.js, it allows one embedded checkout at a time. */
function install(origin: string, checkoutPath: string): void {
  let isTaken = false;

  async function createEmbeddedCheckoutPage({ clientSecret }: { clientSecret: string }) {
    if (isTaken) throw new Error('You cannot have multiple Embedded Checkout objects.');
    const [, sessionId] = /^(cs_\w+)_secret_\w+$/.exec(clientSecret) ?? [];
    if (!sessionId) throw new Error('Invalid clientSecret.');
    isTaken = true;
    await globalThis.beforeStripeForm?.().catch((error: unknown) => {
      isTaken = false;
      throw error;
    });

    const frame = document.createElement('iframe');
    frame.title = 'Secure checkout';
    frame.src = origin + checkoutPath + sessionId;
    Object.assign(frame.style, { display: 'block', width: '100%', height: '480px', border: '0' });
    function listen({ source, data }: MessageEvent<{ returnUrl?: string; heightPx?: number }>) {
      if (source !== frame.contentWindow) return;
      if (data.returnUrl) location.assign(data.returnUrl);
      else frame.style.height = `${data.heightPx}px`;
    }
    addEventListener('message', listen);
    return {
      mount: (element: Element) => element.append(frame),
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
    const unused = () => Promise.reject(new Error('The stand-in for Stripe.js has only the embedded checkout.'));
    return {
      elements: unused,
      createToken: unused,
      createPaymentMethod: unused,
      confirmCardPayment: unused,
      createEmbeddedCheckoutPage,
    };
  }
  Stripe.version = 'endive';
  Object.assign(window, { Stripe });
}

export const stripeJs = (origin: string): string =>
  `(${install.toString()})(${JSON.stringify(origin)}, ${JSON.stringify(pagePath('checkout', ''))});`;

/** Makes a Playwright page or context get the stand-in when it asks for Stripe.js. */
export const answerStripeJs = (browser: Page | BrowserContext, standInUrl: string): Promise<unknown> =>
  browser.route('https://js.stripe.com/**', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: stripeJs(standInUrl) }),
  );
