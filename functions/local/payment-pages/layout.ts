import { html } from 'hono/html';
import { TEST_CARDS } from '#adapters/memory/payments/cards.ts';
import { PAYMENT_PAGES_PATH } from '#adapters/memory/payments/page-paths.ts';
import { toDate } from '#adapters/memory/payments/time.ts';
import { formatDate } from '#core/domain/format.ts';

export type Html = ReturnType<typeof html>;

export const formatDay = (seconds: number): string => formatDate(toDate(seconds));

export const page = (title: string, content: Html, { embedded = false } = {}): Html =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>${title} (sandbox)</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="${PAYMENT_PAGES_PATH}/styles.css" />
        ${embedded && html`<script type="module" src="${PAYMENT_PAGES_PATH}/embed.js"></script>`}
      </head>
      <body class="${embedded ? 'embedded' : 'hosted'}">
        <main aria-label="Payment">
          <p class="sandbox"><strong>Sandbox payments.</strong> No real money moves.</p>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`;

export const CARD_PROBLEMS = {
  declined: 'Your card was declined.',
  'unknown-card': 'The sandbox takes its three test cards only.',
  'needs-confirmation': 'Your bank wants you to confirm this payment.',
  'authentication-failed': 'Your bank could not confirm that it is you. Try again, or use another card.',
} as const;

export interface CardEntry {
  cardNumber: string;
  problem: string | null;
}

export const cardField = ({ cardNumber, problem }: CardEntry): Html =>
  html`<label for="card">Card number</label>
    <input
      id="card"
      name="card"
      value="${cardNumber}"
      inputmode="numeric"
      autocomplete="off"
      maxlength="40"
      required
      aria-invalid="${String(problem !== null)}"
      aria-describedby="${problem ? 'card-problem card-hint' : 'card-hint'}"
      ${problem && 'autofocus'}
    />
    ${problem && html`<p id="card-problem" role="alert">${problem}</p>`}
    <p id="card-hint" class="hint">
      <code>${TEST_CARDS.pays}</code> pays. <code>${TEST_CARDS.declined}</code> is declined.
    </p>`;
