import type { BusinessDay } from '#ports/console/business.ts';

export type FigureName = Exclude<keyof BusinessDay, 'day' | 'rebuilt'>;

export interface FigureDefinition {
  label: string;
  unit: 'cents' | 'count' | 'share';
  definition: string;
}

/** The days that churn and trial conversion look back over. */
export const RATE_DAYS = 30;

/** What each figure means. The console shows these words, and a test holds the manual to them. */
export const FIGURES = {
  recurringCents: {
    label: 'Recurring revenue',
    unit: 'cents',
    definition:
      'What everyone with paid Pro brings in per month, after the discounts that apply at their next renewal and without tax. A year counts as twelve equal months. A subscriber who has canceled, or whose payment has failed, counts until Pro ends. Trials do not count.',
  },
  newCents: {
    label: 'New',
    unit: 'cents',
    definition: 'Recurring revenue from writers who got paid Pro, for the first time or again.',
  },
  switchedCents: {
    label: 'Switched',
    unit: 'cents',
    definition: 'The change from switches between monthly and annual, on the day that each takes effect.',
  },
  repricedCents: {
    label: 'Repriced',
    unit: 'cents',
    definition: 'The change from a discount that begins or runs out, or from another price or quantity.',
  },
  lostCents: {
    label: 'Lost',
    unit: 'cents',
    definition: 'Recurring revenue from writers whose Pro ended or went on hold, or who deleted their account.',
  },
  collectedCents: {
    label: 'Collected',
    unit: 'cents',
    definition: 'Every payment to your Stripe account, on the day it was made, with tax and before Stripe’s fees.',
  },
  refundedCents: {
    label: 'Refunded',
    unit: 'cents',
    definition: 'Refunds, on the day they were made. One that fails comes off again on the day it fails.',
  },
  disputedCents: {
    label: 'Disputed',
    unit: 'cents',
    definition: 'What banks took back, on the day they took it. A dispute that is won comes off again on that day.',
  },
  subscribers: { label: 'Subscribers', unit: 'count', definition: 'Writers with paid Pro at the end of the day.' },
  subscribersNew: {
    label: 'New subscribers',
    unit: 'count',
    definition: 'Writers who got paid Pro, for the first time or again.',
  },
  subscribersLost: {
    label: 'Lost subscribers',
    unit: 'count',
    definition: 'Writers whose paid Pro ended, on the day it ended and not the day they canceled.',
  },
  churn: {
    label: 'Churn',
    unit: 'share',
    definition:
      'Subscribers lost in the last 30 days, divided by those at the start of these days plus the new ones, as Stripe counts it.',
  },
  trialsEnded: {
    label: 'Trials ended',
    unit: 'count',
    definition: 'Trials that ran out, or that ended early because the writer bought Pro or deleted the account.',
  },
  trialsConverted: {
    label: 'Trials converted',
    unit: 'count',
    definition: 'Those of the day’s ended trials whose writer bought Pro, during the trial or at any time since.',
  },
  trialConversion: {
    label: 'Trial conversion',
    unit: 'share',
    definition:
      'Of the trials that ended in the last 30 days, the share whose writer bought Pro. A late purchase raises it for past days too. A purchase ends a trial early, so this reads high just after a launch or a rush of sign-ups.',
  },
  signUps: {
    label: 'Sign-ups',
    unit: 'count',
    definition: 'New accounts, on the day they were first used, verified or not.',
  },
  creditsSpent: {
    label: 'Credits spent',
    unit: 'count',
    definition:
      'Plan and add-on credits spent, less those given back for failed requests. A day is counted once it is over.',
  },
  downloads: {
    label: 'Downloads',
    unit: 'count',
    definition: 'Downloads of the desktop app through the site’s links, for all systems. Updates do not count.',
  },
} as const satisfies Record<FigureName, FigureDefinition>;
