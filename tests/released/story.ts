import { DAY_MS } from '#core/domain/calendar.ts';
import { clientDocuments } from '#core/server/client-documents.ts';
import { documentClient } from '#adapters/protocol/document-client.ts';
import { fetchOrCreateProfile } from '#core/client/auth/profile.ts';
import { joinWaitlist } from '#core/client/join-waitlist.ts';
import { serverTime } from '#ports/client/document-store.ts';
import { authAttempts } from '#ports/collections.ts';
import { answersTo, asJson, PASSWORD } from './backend.ts';

const HAND_OFF_ID = '0123456789abcdef0123456789abcdef';

/** Lives through a month of accounts on an empty backend, and returns what the server then says of them. */
export async function liveStory(backend) {
  const { call, signIn, sandbox, server, mailbox, ports, deliverWebhooks, runChores } = backend;
  const accounts = {};
  const documents = clientDocuments(ports);
  const documentsAs = (idToken) => documentClient({ request: (request) => documents.request(idToken, request) });
  const sessionOf = (name) => signIn('signInWithPassword', { email: accounts[name].email, password: PASSWORD });
  const as = async (name, callable, data?) => call(callable, await sessionOf(name), data);
  const subscriptionOf = async (name) => (await as(name, 'getUserSubscriptions')).subscriptions[0].id;

  async function signUp(name, { verified = false } = {}) {
    const email = `${name.toLowerCase()}@example.com`;
    const { user, idToken, refreshToken } = await signIn('createAccount', { email, password: PASSWORD });
    accounts[name] = { uid: user.uid, email, checkoutIds: [] };
    await fetchOrCreateProfile(documentsAs(idToken), user);
    if (verified) {
      await signIn('sendVerificationMail', { refreshToken });
      await signIn('verifyEmail', { code: mailbox.list(email)[0].text.match(/oobCode=(\w+)/)[1] });
    }
    await as(name, 'getUserSubscriptions');
  }

  async function subscribe(name, pricingId = 'pro-monthly') {
    await signUp(name);
    sandbox.payCheckout((await as(name, 'createProPurchaseSession', { pricingId })).clientSecret);
    await deliverWebhooks();
  }

  async function buyPack(name) {
    const checkoutId = (await as(name, 'createCreditPackCheckoutSession')).url.split('/').at(-1);
    sandbox.payCheckout(checkoutId);
    await deliverWebhooks();
    accounts[name].checkoutIds.push(checkoutId);
    return checkoutId;
  }

  await signUp('free');
  await subscribe('annual', 'pro-annual');
  for (const name of ['monthly', 'cancelling', 'pastDue', 'deleted']) await subscribe(name);
  sandbox.failNextRenewal((await as('pastDue', 'getUserSubscriptions')).userSubscription.stripeCustomerId);
  await as('deleted', 'deleteUserAccount', { confirm: true });
  await runChores();
  ports.clock.advance(31 * DAY_MS);
  await runChores();

  // No mail is delivered from here on, so what follows leaves some in the queue.
  await signUp('trial', { verified: true });
  await buyPack('monthly');
  sandbox.refund(await buyPack('monthly'));
  for (const name of ['free', 'trial', 'monthly', 'annual']) await as(name, 'spendCredit', { requestId: 'first' });
  const { subscriptionId, quotedAt } = await as('annual', 'previewPlanSwitch', { pricingId: 'pro-monthly' });
  await as('annual', 'switchPlan', { pricingId: 'pro-monthly', subscriptionId, quotedAt });
  await as('cancelling', 'cancelUserSubscription', { subscriptionId: await subscriptionOf('cancelling') });
  const openCheckout = (await as('free', 'createProPurchaseSession', { pricingId: 'pro-monthly' })).clientSecret;
  await deliverWebhooks();

  const { customToken } = await as('monthly', 'createCustomToken', { uid: accounts.monthly.uid });
  const desktopSession = await signIn('signInWithCustomToken', { token: customToken });
  const visitor = documentsAs(null);
  await visitor.merge(authAttempts, HAND_OFF_ID, { status: 'pending', acknowledged: false, createdAt: serverTime });
  await joinWaitlist(visitor)('waiting@example.com', { source: '/coming-soon', params: '?ref=a', referrer: null });

  const { deleted, ...living } = accounts;
  for (const [name, account] of Object.entries(living)) {
    account.answers = await answersTo(backend, await sessionOf(name), account.checkoutIds);
  }
  return asJson({
    at: ports.clock.now(),
    accounts: living,
    deleted,
    desktopSession,
    openCheckout,
    handOffId: HAND_OFF_ID,
    waitlist: await server.admin.listWaitlist(),
  });
}
