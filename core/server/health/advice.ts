// What each trouble is called, and what the operator does about it. The page, the command and the mail all say this.

export interface Advice {
  title: string;
  whatToDo: string;
}

export const SERVICE_ADVICE = {
  'sweep-stopped': {
    title: 'The sweep has stopped',
    whatToDo:
      'Check that the sweep’s job in Cloud Scheduler is enabled, and read the sweep function’s log. On the local backend, start the server. The next sweep catches up.',
    dismissible: false,
  },
  'sweep-failing': {
    title: 'The sweep keeps failing',
    whatToDo:
      'If Stripe is down, wait: the work is tried again. If not, run cold-open doctor and read the sweep function’s log. This clears half an hour after the last failure.',
    dismissible: true,
  },
  'calls-failing': {
    title: 'A function keeps failing',
    whatToDo:
      'Search the log for “A function failed”, and run cold-open doctor. If it is always the same writer, their record may be damaged: run cold-open admin audit. This clears a day after the last failure.',
    dismissible: true,
  },
  'webhooks-refused': {
    title: 'Webhooks are being refused',
    whatToDo:
      'If Stripe’s dashboard shows failed deliveries, set STRIPE_WEBHOOK_SECRET to the endpoint’s signing secret and deploy. If it shows none, someone else sent this: dismiss it.',
    dismissible: true,
  },
  'webhooks-lost': {
    title: 'Webhooks are being lost',
    whatToDo:
      'The sweep syncs these writers, up to an hour late. Run cold-open doctor, and read the endpoint’s deliveries in Stripe’s dashboard. Dismiss this once they succeed.',
    dismissible: true,
  },
  'accounts-overdue': {
    title: 'Accounts are overdue',
    whatToDo:
      'Their reminders are late. If the sweep is running, it is working through a backlog: read its log if this lasts.',
    dismissible: false,
  },
  'syncs-overdue': {
    title: 'Syncs are overdue',
    whatToDo:
      'Their plans may be behind Stripe. If the sweep is running, it is working through a backlog. Resync a writer who cannot wait.',
    dismissible: false,
  },
  'mail-stuck': {
    title: 'Mail is stuck',
    whatToDo:
      'Run cold-open doctor, which tries SMTP_URL. The mail goes within an hour of the repair. If only one writer’s mailbox refuses it, dismiss this.',
    dismissible: true,
  },
  'sign-in-flood': {
    title: 'Sign-in attempts are flooding in',
    whatToDo:
      'Writers can still sign in, and the sweep deletes the attempts. If no launch explains it and it lasts, watch your Firebase bill.',
    dismissible: true,
  },
  'waitlist-flood': {
    title: 'Waitlist entries are flooding in',
    whatToDo:
      'If no publicity explains it, read the newest entries under Launch before you send the launch mail: mail to people who never asked harms your domain.',
    dismissible: true,
  },
} satisfies Record<string, Advice & { dismissible: boolean }>;

export type ServiceKind = keyof typeof SERVICE_ADVICE;

export const isServiceKind = (kind: string): kind is ServiceKind => Object.hasOwn(SERVICE_ADVICE, kind);

const onHold = (whatToDo: string): Advice => ({
  title: 'A subscription is on hold',
  whatToDo: `Pro lapses seven days after the paid time. ${whatToDo}`,
});

const UNUSUAL = {
  title: 'A subscription is unusual',
  whatToDo: 'Put it right in Stripe’s dashboard, or dismiss this if it is meant.',
};

const WRITER_ADVICE: Record<string, Advice> = {
  'dispute-open': {
    title: 'A payment is disputed',
    whatToDo: 'Answer it in Stripe’s dashboard before the deadline there. The writer’s export has the evidence.',
  },
  'dispute-lost': {
    title: 'A dispute was lost',
    whatToDo: 'Lift the block on the writer’s page if they may buy again. To keep the block, dismiss this.',
  },
  'refund-refused': {
    title: 'A refund was refused',
    whatToDo: 'Refund it from the writer’s page. If that fails too, pay them another way and dismiss this.',
  },
  'refund-failed': {
    title: 'A pack’s refund failed',
    whatToDo: 'Refund it again. Or pay the writer another way, or grant the credits, and dismiss this.',
  },
  'paid-twice': { title: 'Time was paid twice', whatToDo: 'Refund one of the two from the writer’s page.' },
  'late-payment': {
    title: 'A payment came after the end',
    whatToDo: 'It bought nothing. Refund it from the writer’s page, or dismiss this if it was owed.',
  },
  'other-payment': {
    title: 'A payment bought nothing',
    whatToDo: 'Refund it from the writer’s page, or dismiss this if it is meant.',
  },
  balance: {
    title: 'A customer has a balance',
    whatToDo: 'Stripe applies it to the next invoice. Correct it there, or dismiss this if it is meant.',
  },
  paused: onHold('Resume collection in Stripe’s dashboard, or dismiss this if the pause is meant.'),
  invoices: onHold('See that the invoice is paid, or go back to charging the card in Stripe’s dashboard.'),
  'written-off': onHold('Cancel the subscription in Stripe’s dashboard, or dismiss this and wait for its renewal.'),
  unknown: onHold('Read its latest invoice in Stripe’s dashboard, and collect it or cancel the subscription.'),
  trial: {
    title: 'A trial was given in Stripe',
    whatToDo: 'It counts as paid time. End it in Stripe’s dashboard, or dismiss this if it is meant.',
  },
  'identity-removed': {
    title: 'A deleted user is still billed',
    whatToDo:
      'The user was deleted in Firebase’s console. Restore them from a backup, or cancel the subscription in Stripe’s dashboard and refund what was charged since. Delete writers only from their page here.',
  },
  'mail-undeliverable': {
    title: 'A mail cannot be delivered',
    whatToDo:
      'If you know the right address, change it on the writer’s page and send the mail again. Then dismiss this.',
  },
};

/** The kinds that are not listed are a subscription's oddities, such as its quantity. */
export const adviceForWriter = (kind: string): Advice => WRITER_ADVICE[kind] ?? UNUSUAL;
