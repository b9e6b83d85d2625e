import { describe, onTestFinished } from 'vitest';
import { checkoutsContract } from './payments/checkouts-contract.ts';
import { customersContract } from './payments/customers-contract.ts';
import { DRIVERS } from './payments/drivers.ts';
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
});

describe.skipIf(!STRIPE_CONTRACT_KEY)('on Stripe itself, which needs STRIPE_CONTRACT_KEY', { timeout: 300_000 }, () => {
  const open = forOneTest(() => stripeSandboxDriver(STRIPE_CONTRACT_KEY));
  customersContract(open);
  subscriptionsContract(open);
});
