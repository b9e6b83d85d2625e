import type { Account } from '../account.ts';
import type { Json, Schemas } from '../schemas.ts';

export const RESOURCE_TYPES = {
  balance_transaction: 'BalanceTransaction',
  'billing_portal.configuration': 'BillingPortal.Configuration',
  'billing_portal.session': 'BillingPortal.Session',
  charge: 'Charge',
  'checkout.session': 'Checkout.Session',
  coupon: 'Coupon',
  credit_note: 'CreditNote',
  customer: 'Customer',
  customer_balance_transaction: 'CustomerBalanceTransaction',
  deleted_customer: 'DeletedCustomer',
  discount: 'Discount',
  dispute: 'Dispute',
  invoice: 'Invoice',
  invoice_payment: 'InvoicePayment',
  line_item: 'InvoiceLineItem',
  payment_intent: 'PaymentIntent',
  payment_method: 'PaymentMethod',
  payment_method_domain: 'PaymentMethodDomain',
  price: 'Price',
  product: 'Product',
  promotion_code: 'PromotionCode',
  refund: 'Refund',
  subscription: 'Subscription',
  subscription_item: 'SubscriptionItem',
  subscription_schedule: 'SubscriptionSchedule',
  'tax.registration': 'Tax.Registration',
  'tax.settings': 'Tax.Settings',
  webhook_endpoint: 'WebhookEndpoint',
};

export type Lens = ReturnType<typeof lensOn>;

/** What every view works with. `view` fills in an object's other fields, and checks it against the SDK's type. */
export const lensOn = (account: Account, schemas: Schemas) => ({
  account,
  view: (object: keyof typeof RESOURCE_TYPES, fields: Json): Json =>
    schemas.build(RESOURCE_TYPES[object], { object, ...fields }),
});
