import { html } from 'hono/html';
import { TEST_CARDS, type CardProblem } from '#adapters/memory/payments/cards.ts';
import type { Html } from './layout.ts';

const CARD_PROBLEMS = new Map<string | undefined, string>(
  Object.entries({
    declined: 'Your card was declined.',
    'unknown-card': 'The sandbox takes its three test cards only.',
    'authentication-failed': 'Your bank could not confirm that it is you. Try again, or use another card.',
  } satisfies Partial<Record<CardProblem, string>>),
);

/** What was sent in a form, and what came of it. */
export interface Attempt<Outcome = string> {
  form: URLSearchParams;
  outcome?: Outcome;
}

export const UNTRIED: Attempt<never> = { form: new URLSearchParams() };

export function cardField({ form, outcome }: Attempt): Html {
  const problem = CARD_PROBLEMS.get(outcome);
  return html`<label for="card">Card number</label>
    <input
      id="card"
      name="card"
      value="${form.get('card')}"
      inputmode="numeric"
      autocomplete="off"
      maxlength="40"
      required
      aria-invalid="${String(problem !== undefined)}"
      aria-describedby="${problem ? 'card-problem card-hint' : 'card-hint'}"
      ${problem && 'autofocus'}
    />
    ${problem && html`<p id="card-problem" role="alert">${problem}</p>`}
    <p id="card-hint" class="hint">
      <code>${TEST_CARDS.pays}</code> pays. <code>${TEST_CARDS.declined}</code> is declined.
      <code>${TEST_CARDS.needsConfirmation}</code> needs 3D Secure.
    </p>`;
}

/** The bank's 3D Secure step. It sends the form again, with the cardholder's answer. */
export const confirmationForm = (form: URLSearchParams): Html =>
  html`<form method="post">
    <p>Your bank wants you to confirm this payment (3D Secure).</p>
    ${[...form].map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`)}
    <button name="confirm" value="yes" autofocus>Confirm payment</button>
    <button name="confirm" value="no" class="quiet">Fail authentication</button>
  </form>`;

export const confirmationIn = (form: URLSearchParams): boolean | undefined =>
  form.has('confirm') ? form.get('confirm') === 'yes' : undefined;
