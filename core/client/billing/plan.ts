import * as v from 'valibot';
import type { SubscriptionOverview } from '#ports/callables.ts';
import type { PortsFor } from '#ports/client/client-ports.ts';
import type { Observer, Unsubscribe } from '#ports/client/observer.ts';
import { userSubscriptions } from '#ports/collections.ts';
import type { Activity } from '#ports/records/account.ts';
import { UserSubscription } from '#ports/records/user-subscription.ts';
import { explained, failWithServerMessage, serverMessage } from './failure.ts';

const FETCH_FAILED = 'Failed to fetch subscription.';

/** Parsing drops the other fields and puts these in one order. */
const fingerprint = (subscription: UserSubscription, activity: Activity) =>
  JSON.stringify([v.parse(UserSubscription, subscription), activity]);

/**
 * Reports the plan, and again whenever its document changes. One fetch runs at a time, so an old answer never
 * replaces a newer one, and a burst of changes costs one more fetch. After a failed fetch, the next change tries again.
 */
export const watchPlan =
  ({ billing, documents, log }: Pick<PortsFor<'billing'>, 'billing' | 'documents' | 'log'>) =>
  (uid: string, observer: Observer<SubscriptionOverview>): Unsubscribe => {
    let watching = true;
    let fetching = false;
    let reported: string | null = null;
    let unanswered: string | null = null;

    const fail = (cause: unknown) => {
      reported = null;
      if (watching) observer.error(explained(log, cause, serverMessage(cause) ?? FETCH_FAILED));
    };

    const report = (overview: SubscriptionOverview) => {
      reported = fingerprint(overview.userSubscription, overview.activity);
      if (watching) observer.next(overview);
    };

    async function reload() {
      fetching = true;
      unanswered = null;
      await billing.call('getUserSubscriptions', {}).then(report, fail);
      fetching = false;
      reloadIfBehind();
    }

    function reloadIfBehind() {
      if (watching && !fetching && unanswered !== null && unanswered !== reported) void reload();
    }

    void reload();
    const stopListening = documents.watch(userSubscriptions, uid, {
      next(stored) {
        unanswered = stored && fingerprint(stored, stored.account.activity);
        reloadIfBehind();
      },
      error: fail,
    });

    return () => {
      watching = false;
      stopListening();
    };
  };

/** Has the server ask the payment provider. For the return from a checkout or the portal, ahead of the webhook. */
export const syncBilling =
  ({ billing, log }: Pick<PortsFor<'billing'>, 'billing' | 'log'>) =>
  (): Promise<SubscriptionOverview> =>
    billing.call('syncUserBilling', {}).catch(failWithServerMessage(log, FETCH_FAILED));
