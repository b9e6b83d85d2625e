import { demand, demandSame } from '../violation.ts';
import { ADDRESS_SUCCESSES, mayLackTrial } from './addresses.ts';
import { isBlocked } from './inboxes.ts';
import { expectedView, planAt, shown, spendable } from './plan.ts';
import { noteSale } from './prices.ts';
import { subscriptionsOf } from './provider.ts';

// What callers are told. `quiet` means that nothing else happened to the writer while the call was in flight.

function visited({ writer, call, quiet }) {
  demand(!call.verified || mayLackTrial(writer) || writer.hadPro, 'A verified address gets its trial');
  // A spend that has other credits to take does not look at the inbox.
  if (!call.verified || !quiet || call.command === 'spend') return;
  demand(writer.plan.entitled || writer.inbox.holder, 'A verified address gets its Free credits');
}

function overview(context, { userSubscription }) {
  const { writer, time, quiet } = context;
  visited(context);
  if (!quiet) return;
  const expected = expectedView(planAt(writer.plan, time), writer.bonus);
  demandSame(shown(userSubscription), expected, 'The writer is shown what the rules give them');
}

/** A dispute that a deleted account of the inbox had lost before the call began counts, whether or not anyone was told. */
function demandNoBlock({ writer, call, stillLost }) {
  const escaped = stillLost().difference(writer.liftedDisputeIds).size > 0;
  demand(!call.synced.blocked && !escaped, 'Nothing is sold after a lost dispute');
}

function checkoutOpened(context, sessionId, answer) {
  const { writer, quiet, customers } = context;
  demandNoBlock(context);
  noteSale(context, sessionId, answer);
  const checkouts = customers().flatMap((customer) => customer.checkouts);
  const opened = checkouts.findIndex(({ id }) => id === sessionId);
  demand(opened >= 0, 'A checkout is the writer’s own', sessionId);
  // A deletion, or a racing request with the same code, can expire the new one first, and the older ones after this answer.
  if ((writer.deletion || !quiet) && checkouts[opened].status === 'expired') return;
  demand(!checkouts.slice(0, opened).some(({ status }) => status === 'open'), 'A new checkout expires the last');
}

const SUCCESSES = {
  overview,
  sync: overview,
  ...ADDRESS_SUCCESSES,

  spend(context, { creditSummary, replayed }) {
    const { writer, call, quiet, count } = context;
    const request = writer.requests.get(call.requestId);
    demand(request, 'A request that is let through has been charged');
    demand(!call.revoked, 'A revoked session cannot spend');
    demand(!call.released, 'A released request is not let through for nothing');
    demandSame(replayed, request.call !== call, 'A spend says whether it is a repeat');
    if (call.onDesktop) count('desktop spent');
    if (replayed) count('repeated request cost nothing');
    if (quiet) demandSame(creditSummary.totalAvailable, writer.view.total, 'A spend reports the balance');
    visited(context);
  },

  release: ({ writer, call }) => demand(writer.requests.get(call.requestId)?.released, 'A confirmed release is made'),

  withdraw: ({ call }) => demand(!call.withdrawn, 'A withdrawal ends what it bought'),

  grant: ({ call }) => demand(call.granted, 'A confirmed grant is made'),

  'pro checkout'(context, answer) {
    demand(context.call.synced?.subscription === null, 'Pro is not sold to a subscriber');
    checkoutOpened(context, answer.clientSecret.split('_secret')[0], answer);
  },

  'pack checkout'(context, answer) {
    demand(context.call.synced?.subscription?.failed === false, 'Packs are sold on paid Pro only');
    checkoutOpened(context, answer.url.split('/').at(-1), answer);
  },

  cancel({ writer, call, time, quiet, customers }) {
    const { subscriptionId } = call;
    if (writer.renewals === call.renewals) writer.cancellations.push({ subscriptionId, at: time });
    if (!quiet || call.faulted || writer.deletion) return;
    const subscription = subscriptionsOf(customers()).find(({ id }) => id === subscriptionId);
    const settled = !subscription.running || (subscription.cancelAt && time < subscription.paidUntil);
    demand(settled, 'A cancellation reaches the provider, and ends a period that is not paid for', subscription);
  },

  preview: demandNoBlock,

  unblock({ call, quiet }) {
    demand(!quiet || !isBlocked(call.subject), 'The operator can lift a block');
  },

  'sign out everywhere'({ writer, call }) {
    writer.revokedSessions = Math.max(writer.revokedSessions, call.sessions);
  },

  delete: ({ writer }) => demand(writer.deletion, 'A confirmed deletion has begun'),

  export({ writer, call }, { creditHistory, cursor }) {
    const exported = new Set([...call.earlier, ...creditHistory].map(({ id }) => id));
    demand(
      creditHistory.every(({ id, userId }) => userId === writer.uid && writer.entryIds.has(id)),
      'An export holds only the writer’s own entries',
    );
    const complete = [...writer.entryIds].slice(0, call.entries).every((id) => exported.has(id));
    demand(complete || cursor || writer.deletion, 'An export holds the whole history');
  },
};

const REFUSALS = ['permission-denied', 'invalid-argument', 'not-found', 'aborted'];

const hasEnded = ({ call, customers }) =>
  !subscriptionsOf(customers()).some(({ id, running }) => running && id === call.subscriptionId);

const hasOneGoing = ({ customers }) => subscriptionsOf(customers()).some(({ endedAt }) => endedAt === null);

/** The only reasons for which each of these may be refused when nothing is in its way. */
const GROUNDS = {
  cancel: hasEnded,
  renew: hasEnded,
  release: () => false,
  'pro checkout': (context) => context.call.synced?.blocked || hasOneGoing(context),
  'pack checkout': ({ call }) => call.synced && (call.synced.blocked || call.synced.subscription?.failed !== false),
  export: () => false,
  withdraw: ({ call }) => !call.isDue,
  state: () => false,
  'cancel address': () => false,
  'confirm address': () => false,
};

function judgeRefusal(context, error) {
  const { writer, call, quiet, count } = context;
  if (
    error.message.includes('being confirmed') &&
    (call.overlapped || writer.confirmations.some(({ faulted }) => faulted))
  )
    return count('waited for a confirmation');
  if (['request address', 'state'].includes(call.command) && error.reason === 'rate-limited')
    return count('too many links refused');
  if (call.isOldPrice && error.code === 'aborted') return count('old price refused');
  if (call.synced?.blocked && error.code === 'permission-denied') count('refused after a lost dispute');
  if (quiet && !call.faulted && !writer?.deletion) {
    const due =
      (error.code !== 'aborted' || call.synced?.blocked) &&
      (GROUNDS[call.command]?.(context) ?? !GROUNDS[call.command]);
    demand(due, 'An undisturbed call is refused only when the rules say so', `${call.command}: ${error.message}`);
  }
  if (error.code === 'unavailable' && call.faulted) return;
  if (error.code === 'unauthenticated') {
    const maybeRevoked =
      call.session < writer.revocationsAsked || writer.signedOutIds.has(call.deviceId) || writer.deletion;
    demand(maybeRevoked, 'A live session is not refused');
    if (call.revoked) count(call.onDesktop ? 'signed-out desktop refused' : 'revoked session refused');
  } else if (error.code === 'resource-exhausted' && call.command === 'spend') {
    const isEmpty = spendable(planAt(writer.plan, context.time)) + writer.bonus === 0;
    demand(
      call.wasEmpty || isEmpty || writer.timesEmptied > call.timesEmptied,
      '“No credits” is said only when there are none',
    );
    count('spend refused for lack of credits');
  } else if (error.code === 'invalid-argument' && call.command === 'spend') {
    demand(writer.requests.get(call.requestId)?.released, 'Only a released request id is refused');
    count('released request id refused');
  } else if (call.command === 'webhook') {
    demand(error.code === 'unavailable', 'A genuine webhook is accepted or asked for again', error.message);
  } else {
    demand(REFUSALS.includes(error.code), 'A call fails only for a reason', `${call.command}: ${error.stack}`);
    const excused = error.code === 'aborted' || writer?.deletion;
    demand(
      excused || !['spend', 'overview', 'sync'].includes(call.command),
      'A writer is not turned away',
      error.message,
    );
  }
  demand(writer?.requests.get(call.requestId)?.call !== call, 'A refused spend writes no usage');
}

export function judgeAnswer(context, { result, error }) {
  if (error) judgeRefusal(context, error);
  else SUCCESSES[context.call.command]?.(context, result);
}
