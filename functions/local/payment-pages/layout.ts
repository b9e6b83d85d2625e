import { html } from 'hono/html';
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

export const row = (name: string, value: string | Html): Html =>
  html`<div>
    <dt>${name}</dt>
    <dd>${value}</dd>
  </div>`;
