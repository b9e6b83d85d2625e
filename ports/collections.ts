import * as v from 'valibot';
import { collection, documentPath } from './entry-collections.ts';
import { AuthAttempt, MailPreferences } from './records/client-documents.ts';
import { CreditEntry } from './records/credit-entry.ts';
import { Device, DeviceAttempt, DeviceList } from './records/device.ts';
import { Alerts, FailingCall, LastSweep, WebhookTimes, WebhookWatch, WriterTrouble } from './records/health.ts';
import { OperatorAction, OperatorRole } from './records/operator.ts';
import {
  LaunchDraft,
  LaunchMailing,
  LaunchRecipient,
  UnsubscribeToken,
  WaitlistMember,
  WaitlistTotals,
} from './records/launch.ts';
import { AccountTally, CashProgress, FigureProgress, Figures, SpendCount } from './records/figures.ts';
import { CodeUses } from './records/promotion.ts';
import { DownloadCount, Release, ReleaseIndex, ReleasePolicy } from './records/release.ts';
import {
  AddressFollowUp,
  BillingReport,
  Bookkeeping,
  Consent,
  CustomerLink,
  EmailChange,
  FormerAddress,
  Inbox,
  MailCount,
  QueuedMail,
  SearchTerms,
  RateWindows,
  RefundOrder,
  SampleData,
  TrialClaim,
} from './records/server-documents.ts';
import { Statement, StatementLink } from './records/statement.ts';
import { ChangeCursor, QueuedSync, Walk } from './records/sweep-documents.ts';
import { SubscriptionDocument } from './records/user-subscription.ts';

export { documentPath, isDocumentId, mailingList, requireDocumentId, users } from './entry-collections.ts';
export type { Collection, Fields, Identified } from './entry-collections.ts';

// Each of these has a row in `core/server/privacy/stored-data.ts`, which says whose it is and when it expires.

export const authAttempts = collection('auth_attempts', AuthAttempt);
export const userSubscriptions = collection('user_subscriptions', SubscriptionDocument);
export const creditEntries = (uid: string) =>
  collection(`${documentPath({ path: 'credit_history' }, uid)}/entries`, CreditEntry);

export const bookkeeping = collection('bookkeeping', Bookkeeping);
export const billingReports = collection('billing_reports', BillingReport);
export const refundOrders = collection('refund_orders', RefundOrder);
export const customers = collection('customers', CustomerLink);
export const trialClaims = collection('trial_claims', TrialClaim);
export const inboxes = collection('carry_overs', Inbox);
export const codeUses = collection('code_uses', CodeUses);
export const consents = collection('consents', Consent);
export const statements = collection('statements', Statement);
export const statementLinks = collection('statement_links', StatementLink);
export const mailQueue = collection('mail', QueuedMail);
export const mailCounts = collection('mail_counts', MailCount);
export const mailPreferences = collection('mail_preferences', MailPreferences);
export const rateLimits = collection('rate_limits', RateWindows);
export const emailChanges = collection('email_changes', EmailChange);
export const formerAddresses = collection('former_addresses', FormerAddress);
export const searchTerms = collection('search_terms', SearchTerms);
export const addressQueue = collection('address_queue', AddressFollowUp);
export const devices = collection('devices', Device);
export const deviceLists = collection('device_lists', DeviceList);
export const deviceAttempts = collection('device_attempts', DeviceAttempt);

export const operators = collection('operators', OperatorRole);
export const operatorActions = collection('operator_actions', OperatorAction);

export const releases = collection('releases', Release);
export const releasePolicies = collection('release_policy', ReleasePolicy);
export const releaseIndexes = collection('release_policy', ReleaseIndex);
export const downloadCounts = collection('download_counts', DownloadCount);

export const waitlistMembers = collection('waitlist_members', WaitlistMember);
export const waitlistTotals = collection('launch', WaitlistTotals);
export const launchDrafts = collection('launch', LaunchDraft);
export const launchMailings = collection('launch', LaunchMailing);
export const launchRecipients = collection('launch_recipients', LaunchRecipient);
export const unsubscribeTokens = collection('unsubscribe_tokens', UnsubscribeToken);

export const tallies = collection('tallies', AccountTally);
export const figureQueue = collection('figure_queue', Figures);
export const figureMonths = collection('figures', Figures);
export const figureProgress = collection('sweep', FigureProgress);
export const spendCounts = collection('sweep', SpendCount);
export const cashProgress = collection('sweep', CashProgress);

export const syncQueue = collection('sync_queue', QueuedSync);
export const changeCursors = collection('sweep', ChangeCursor);
export const walks = collection('sweep', Walk);

/** The document `SAMPLE_YEAR` exists once the sandbox has filled the database with sample business. */
export const sampleData = collection('sample_data', SampleData);
export const SAMPLE_YEAR = 'year';

export const troubles = collection('troubles', WriterTrouble);
export const failingCalls = collection('failing_calls', FailingCall);
export const webhookTimes = collection('health', WebhookTimes);
export const webhookWatches = collection('health', WebhookWatch);
export const lastSweeps = collection('health', LastSweep);
export const alerts = collection('health', Alerts);

/** A collection's documents as they are stored, with no field added or dropped. */
export const untyped = (path: string) => collection(path, v.record(v.string(), v.unknown()));
