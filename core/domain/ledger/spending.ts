import { AppError } from '#ports/errors.ts';
import { Task, type Account } from '#ports/records/account.ts';
import type { CreditEntry } from '#ports/records/credit-entry.ts';
import { SHARED_INBOX } from '../email.ts';
import { countRequest, type TaskBucket } from './activity.ts';
import { freeCreditsOf, lastRefill } from './allowance.ts';
import { allowanceKey, amend, entryIds, post, runOf, type Decision } from './decision.ts';
import { countLocally, uncountLocally } from './local-days.ts';

const REFUSALS = {
  'no-credits': 'You have no credits left.',
  unverified: 'Verify your email address to get your credits. Your account page can send you a link.',
  'shared-inbox': SHARED_INBOX,
};

function refusal(account: Account): AppError {
  const freeCredits = freeCreditsOf(account);
  const reason = account.allowance.tier === 'free' && freeCredits !== 'given' ? freeCredits : 'no-credits';
  return new AppError('resource-exhausted', REFUSALS[reason], { reason });
}

export function spend(decision: Decision, requestId: string, task: TaskBucket): Decision {
  const { allowance, bonusCredits, subscription, usageThisPeriod, activity } = decision.account;
  if (allowance.credits + bonusCredits === 0) throw refusal(decision.account);
  const fromPlan = allowance.credits > 0;
  const pro = subscription && {
    subscriptionId: subscription.id,
    run: runOf(allowance),
    limit: allowance.limit,
    refilledMs: lastRefill(allowance).getTime(),
  };
  const local = countLocally(decision.account, decision.now);
  const posted = post(decision, {
    id: entryIds.usage(requestId),
    type: 'usage',
    description: 'Assistant request',
    ...(fromPlan ? { planDelta: -1, planCreditsUsed: 1 } : { bonusDelta: -1, bonusCreditsUsed: 1 }),
    metadata: { requestId, task, allowance: allowanceKey(allowance), ...pro, ...local.metadata },
  });
  return amend(posted, {
    usageThisPeriod: usageThisPeriod + 1,
    activity: countRequest(activity, task, decision.now, 1),
    ...local.changes,
  });
}

/** Where Pro's credits come from: a subscription, and its run, which it may have taken over from a duplicate. */
export interface ProSource {
  subscriptionId: string;
  run: number;
  /** When the writer gives it up. A duplicate that takes the run over after that pays for its own spends. */
  runEndsAt: Date;
}

/** Whether a spend took a plan credit from there. In formats 1 and 2 it names only its allowance. */
export function isSpentFrom(source: ProSource, { planCreditsUsed, metadata, timestamp }: CreditEntry): boolean {
  const run = metadata.run ?? parseInt(String(metadata.allowance), 10);
  const isOfRun = run === source.run && timestamp <= source.runEndsAt;
  return planCreditsUsed > 0 && (metadata.subscriptionId === source.subscriptionId || isOfRun);
}

/** A credit goes back where it came from. A plan credit whose month is over has expired with that month. */
export function release(decision: Decision, requestId: string, usage: CreditEntry): Decision {
  const { allowance, usageThisPeriod, activity, localDays } = decision.account;
  const sameMonth = usage.metadata.allowance === allowanceKey(allowance);
  const task = Task.options.find((option) => option === usage.metadata.task) ?? 'other';
  const posted = post(decision, {
    id: entryIds.release(requestId),
    type: 'usage_release',
    description: 'Failed request',
    planDelta: sameMonth ? usage.planCreditsUsed : 0,
    bonusDelta: usage.bonusCreditsUsed,
    metadata: { requestId },
  });
  return amend(posted, {
    usageThisPeriod: sameMonth ? usageThisPeriod - 1 : usageThisPeriod,
    activity: countRequest(activity, task, usage.timestamp, -1),
    ...(localDays && { localDays: uncountLocally(localDays, usage) }),
  });
}

/** It takes the id of the spend's own entry, which the spend reads anyway, so looking for it costs a spend nothing. */
export const voidRequest = (decision: Decision, requestId: string): Decision =>
  post(decision, {
    id: entryIds.usage(requestId),
    type: 'usage_void',
    description: 'Request called off before it was charged',
    metadata: { requestId },
  });
