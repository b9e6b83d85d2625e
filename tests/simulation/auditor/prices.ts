import { demand, demandSame } from '../violation.ts';
import { seenBy } from './addresses.ts';
import { CREDITS, discounted, monthStart, SECOND } from './terms.ts';

// The price that is shown, the one that is agreed to and the one that is charged are one number.

const AS_AGREED = 'The amount charged is the amount agreed to';
const AS_STATED = 'Pages and mail state what will be charged';

function centsIn(text, pattern) {
  const dollars = pattern.exec(text)?.[1];
  return dollars === undefined ? null : Math.round(Number(dollars) * 100);
}

const firstPrice = (wording) => centsIn(wording, /automatically at \$([\d.]+)/);
const lastingPrice = (wording) => centsIn(wording, /\$([\d.]+) every/);

const taxIn = (text) => /plus (any )?tax/.test(text) || (/including (any )?tax/.test(text) && 'included');

/** Notes what the buyer of a checkout has been told that it costs. */
export function noteSale({ writer, call, count }, sessionId, { discount, codeRefusal }) {
  demand(!call.isOldPrice, AS_AGREED, 'A checkout was opened from a page that showed another price.');
  const { code } = call;
  const isForIt = code?.validFor.includes(call.item === 'pack' ? 'packs' : call.item);
  const isSpent = /used up|you have used it|is verified/.test(codeRefusal);
  const applied = Boolean(isForIt) && !code.ended && !isSpent;
  const cents = discounted(call.shownCents, applied ? code.percentOff : 0);
  demandSame(
    { cents: discount?.amountCents ?? call.shownCents, refused: Boolean(codeRefusal) },
    { cents, refused: Boolean(call.promoCode) && !applied },
    'A code takes its share off, or says why not',
  );
  if (codeRefusal) count('sold in spite of a refused code');
  const [{ inbox, email }] = seenBy(call, writer);
  writer.sales.set(sessionId, {
    cents,
    tax: call.tax,
    credits: CREDITS.pack,
    code: applied ? code : null,
    inbox,
    email,
  });
}

export function judgeShownPrice({ nextCharge, amountDueCents }, subscription) {
  const { nextCents = null, tax, dueCents = null } = subscription ?? {};
  const next = nextCents === null ? null : { amountCents: nextCents, taxAdded: tax === true };
  demandSame([nextCharge, amountDueCents], [next, dueCents], AS_STATED);
}

export function judgeMailedPrice({ text }, subscription) {
  const renewal = centsIn(text, /renews automatically on .*?, at \$(\d+(\.\d\d)?)/);
  // A welcome that comes after the cancellation has no renewal to price.
  if (renewal === null || subscription.cancelAt) return;
  demandSame([renewal, taxIn(text)], [subscription.nextCents, subscription.tax], AS_STATED);
}

/** `invoice` is the one that a switch to annual has just made. */
export function judgeUpgrade(invoice, quote) {
  const found = [invoice.dueCents, invoice.listCents];
  demandSame(found, [quote.amountDueCents, lastingPrice(quote.consentWording)], 'A switch costs what its preview said');
}

const monthsOf = (cycle) => (cycle === 'annual' ? 12 : 1);

/** How many months a code takes its share off. */
const lengthOf = ({ duration }, cycle) => duration.months ?? (duration === 'once' ? monthsOf(cycle) : Infinity);

function judgeDiscountEnd(wording, code, cycle) {
  const [, from, until] = /subscribe on (.+?), the discount ends on (.+?)\./.exec(wording) ?? [];
  const months = code ? lengthOf(code, cycle) : Infinity;
  const isRight =
    months === Infinity ? !until : Date.parse(`${until} UTC`) === monthStart(Date.parse(`${from} UTC`), months);
  demand(isRight, 'A consent names the day on which its discount ends', wording);
}

/** `invoices` are all that the sale has led to, through renewals and switches. */
function judgeCheckout({ sales }, { id, consentWording }, invoices) {
  const { cents, tax, code } = sales.get(id);
  if (consentWording) judgeDiscountEnd(consentWording, code, invoices[0].cycle);
  demandSame(invoices[0].netCents, cents, AS_AGREED);
  if (consentWording) demandSame([firstPrice(consentWording), taxIn(consentWording)], [cents, tax], AS_AGREED);
  for (const { taxCents, addedCents, dueCents, charge } of invoices) {
    if (taxCents !== 0)
      demandSame(addedCents === 0 ? 'included' : true, tax, 'Tax is charged on the terms of the sale');
    if (charge) demandSame(charge.cents, dueCents, AS_AGREED);
  }
}

/** What a consent says that a renewal costs. A discount whose end it does not name may have ended by a later one. */
function namedCents({ wording, acceptedAt }, { id, from, cycle }, { invoices }, { isOrdinary, isForOnePayment }) {
  const lasting = lastingPrice(wording);
  const introductory = /for the first (\d+)?/.exec(wording);
  if (introductory) {
    const endsAt = monthStart(acceptedAt.getTime(), Number(introductory[1] ?? 1) * monthsOf(cycle));
    // A code for one payment is used up by it. A cycle restarted on 30 January renews before one from the 29th would have.
    const isUsedUp = isForOnePayment && !introductory[1];
    return [from < endsAt && !isUsedUp ? firstPrice(wording) : lasting];
  }
  const next = centsIn(wording, /makes the next renewal \$([\d.]+)/);
  if (next === null) return [lasting];
  const isNext = invoices.find((each) => each.isRenewal && each.from + SECOND > acceptedAt)?.id === id;
  return isNext && isOrdinary ? [next] : [next, lasting];
}

/** A consent whose switch failed is on record too, so one of those that no other cycle has followed has to hold. */
function judgeRenewals(writer, subscription, consents) {
  const { id, invoices, periods, restarts } = subscription;
  const isOrdinary = !writer.unusualIds.has(id) && restarts.length === 0;
  const isForOnePayment = writer.sales.get(subscription.sessionId).code?.duration === 'once';
  for (const invoice of invoices.filter(({ isRenewal, status }) => isRenewal && status === 'paid')) {
    const { cycle, from, netCents } = invoice;
    const since = periods.findLast((each) => each.cycle !== cycle && each.from < from)?.from ?? 0;
    const agreed = consents
      .filter((each) => each.subscriptionId === id && each.acceptedAt >= since && each.acceptedAt < from + SECOND)
      .filter(({ wording }) => wording.includes(cycle === 'annual' ? 'every year' : 'every month'))
      .flatMap((consent) => namedCents(consent, invoice, subscription, { isOrdinary, isForOnePayment }));
    const isKept = !invoice.charge || invoice.charge.kept;
    demand(!isKept || agreed.includes(netCents), 'A renewal costs what its consent names', { id, agreed, invoice });
  }
}

function judgeDiscounts({ code }, { invoices, startedAt }) {
  const reduced = invoices.filter(({ discountCents }) => discountCents > 0);
  for (const [index, { cycle, from, listCents, discountCents }] of reduced.entries()) {
    const { validFor, duration, percentOff } = code ?? {};
    const isGiven =
      validFor?.includes(cycle) &&
      (duration === 'once' ? index === 0 : !duration.months || from < monthStart(startedAt, duration.months)) &&
      listCents - discountCents === discounted(listCents, percentOff);
    demand(isGiven, 'A code gives no more than its terms say', { code, cycle, from, discountCents });
  }
}

/** Once for each account, wherever it moves, and once for each inbox, whatever its accounts. */
export function judgeCodeUses(writers, customersOf) {
  const uses = writers.flatMap((writer) =>
    customersOf(writer)
      .flatMap(({ checkouts }) => checkouts.filter(({ payment }) => payment === 'paid'))
      .map(({ id }) => ({ writer, ...writer.sales.get(id) }))
      .filter(({ code }) => code),
  );
  for (const use of uses) {
    // A restore can lose the inbox's record of a sale. The provider still knows its customer and its address.
    const isSameBuyer = ({ writer, email, inbox, isLost }) =>
      writer === use.writer || email === use.email || (inbox === use.inbox && !isLost && !use.isLost);
    const same = uses.filter((other) => other.code === use.code && isSameBuyer(other));
    demand(same.length === 1, 'A code works once', use.code);
  }
}

export function judgePrices(writer, customers, consents) {
  for (const { checkouts, invoices, subscriptions } of customers) {
    for (const checkout of checkouts.filter(({ payment }) => payment === 'paid')) {
      const isSold = ({ sessionId }) => sessionId === checkout.id;
      judgeCheckout(writer, checkout, subscriptions.find(isSold)?.invoices ?? invoices.filter(isSold));
    }
    // The operator's own prices are the operator's to agree with the writer.
    for (const subscription of subscriptions.filter(({ id, sessionId }) => sessionId && !writer.repricedIds.has(id))) {
      judgeDiscounts(writer.sales.get(subscription.sessionId), subscription);
      judgeRenewals(writer, subscription, consents);
    }
  }
}
