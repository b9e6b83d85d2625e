import { describe, onTestFinished } from 'vitest';
import { accountContract } from './payments/account-contract.ts';
import { cardsContract } from './payments/cards-contract.ts';
import { checkoutsContract } from './payments/checkouts-contract.ts';
import { customersContract } from './payments/customers-contract.ts';
import { dashboardContract } from './payments/dashboard-contract.ts';
import { DRIVERS } from './payments/drivers.ts';
import { sellingContract } from './payments/selling-contract.ts';
import { stripeSandboxDriver } from './payments/stripe-sandbox-driver.ts';
import { subscriptionsContract } from './payments/subscriptions-contract.ts';

const { STRIPE_CONTRACT_KEY } = process.env;

const forOneTest = (start) => async () => {
  const driver = await start();
  onTestFinished(driver.close);
  return driver;
};

describe.for(Object.keys(DRIVERS))('the payments port on %s', (name) => {
  const open = forOneTest(DRIVERS[name]);
  customersContract(open);
  subscriptionsContract(open);
  checkoutsContract(open);
  // These need a buyer, a bank or an operator too, or an account with nothing else in it.
  cardsContract(open);
  sellingContract(open);
  dashboardContract(open);
  accountContract(open);
});

describe.skipIf(!STRIPE_CONTRACT_KEY)('on Stripe itself, which needs STRIPE_CONTRACT_KEY', { timeout: 300_000 }, () => {
  const open = forOneTest(() => stripeSandboxDriver(STRIPE_CONTRACT_KEY));
  customersContract(open);
  subscriptionsContract(open);
});
