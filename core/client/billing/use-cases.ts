import type { ClientPorts } from '#ports/client/client-ports.ts';
import { checkAfterCheckout } from './checkout-return.ts';
import { watchCreditHistory, watchUsageSummary } from './credit-entries.ts';
import {
  fetchInvoicesAndCard,
  findReceipt,
  findRenewalToPay,
  listInvoices,
  openPortal,
  openRenewalInvoice,
} from './payments.ts';
import { syncBilling, watchPlan } from './plan.ts';
import {
  hasActiveSubscription,
  openPackCheckout,
  openProCheckout,
  startPackPurchase,
  startPurchase,
} from './purchase.ts';
import { cancelSubscription, previewPlanSwitch, renewSubscription, switchPlan, tryPlanSwitch } from './subscription.ts';

/** Each of these fails with an `AppError` whose message is ready to show. */
export const billingUseCases = (ports: ClientPorts) => ({
  watchPlan: watchPlan(ports),
  syncBilling: syncBilling(ports),
  checkAfterCheckout: checkAfterCheckout(syncBilling(ports)),
  hasActiveSubscription: hasActiveSubscription(ports),
  openProCheckout: openProCheckout(ports),
  openPackCheckout: openPackCheckout(ports),
  startPurchase: startPurchase(ports),
  startPackPurchase: startPackPurchase(ports),
  cancelSubscription: cancelSubscription(ports),
  renewSubscription: renewSubscription(ports),
  previewPlanSwitch: previewPlanSwitch(ports),
  switchPlan: switchPlan(ports),
  tryPlanSwitch: tryPlanSwitch(ports),
  openPortal: openPortal(ports),
  listInvoices: listInvoices(ports),
  fetchInvoicesAndCard: fetchInvoicesAndCard(ports),
  findRenewalToPay: findRenewalToPay(ports),
  openRenewalInvoice: openRenewalInvoice(ports),
  findReceipt: findReceipt(ports),
  watchCreditHistory: watchCreditHistory(ports),
  watchUsageSummary: watchUsageSummary(ports),
});
