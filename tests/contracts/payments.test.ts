import { describe, onTestFinished, test } from 'vitest';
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

describe('the payments port on Stripe itself', { timeout: 300_000 }, () => {
  if (!STRIPE_CONTRACT_KEY) {
    test.skip('runs only when STRIPE_CONTRACT_KEY holds a Stripe sandbox’s secret key');
    return;
  }
  const open = forOneTest(() => stripeSandboxDriver(STRIPE_CONTRACT_KEY));
  customersContract(open);
  subscriptionsContract(open);
});
