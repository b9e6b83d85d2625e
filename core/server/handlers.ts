import type { CallableInput, CallableName, CallableOutput, GatewayCallable } from '#ports/callables.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { getOverview } from './accounts/get-overview.ts';
import { cancelSubscription, renewSubscription } from './billing/cancel-and-renew.ts';
import { openPackCheckout, openPortal, openProCheckout } from './billing/checkouts.ts';
import { findReceipt, listInvoices } from './billing/invoices.ts';
import { previewSwitch, switchPlan } from './billing/switch-plan.ts';
import { syncOwnBilling } from './billing/sync-billing.ts';
import type { User } from './caller.ts';
import { releaseCredit } from './credits/release-credit.ts';
import { spendCredit } from './credits/spend-credit.ts';
import { deleteOwnAccount } from './privacy/delete-account.ts';
import { exportOwnData } from './privacy/export-data.ts';
import { createCustomToken, signOutEverywhere } from './sessions.ts';

interface Handlers {
  forUser: {
    [Name in Exclude<CallableName, GatewayCallable>]: (
      user: User,
      input: CallableInput<Name>,
    ) => Promise<CallableOutput<Name>>;
  };
  forGateway: { [Name in GatewayCallable]: (input: CallableInput<Name>) => Promise<CallableOutput<Name>> };
}

/** The use case behind each row of the table of callables. */
export const createHandlers = (ports: ServerPorts): Handlers => ({
  forUser: {
    createCustomToken: createCustomToken(ports),
    getUserSubscriptions: getOverview(ports),
    syncUserBilling: syncOwnBilling(ports),
    createProPurchaseSession: openProCheckout(ports),
    createCreditPackCheckoutSession: openPackCheckout(ports),
    createStripePortalSession: openPortal(ports),
    cancelUserSubscription: cancelSubscription(ports),
    reactivateUserSubscription: renewSubscription(ports),
    previewPlanSwitch: previewSwitch(ports),
    switchPlan: switchPlan(ports),
    getUserInvoices: listInvoices(ports),
    getReceiptForSessionId: findReceipt(ports),
    spendCredit: spendCredit(ports),
    signOutEverywhere: signOutEverywhere(ports),
    exportUserData: exportOwnData(ports),
    deleteUserAccount: deleteOwnAccount(ports),
  },
  forGateway: { releaseCredit: releaseCredit(ports) },
});
