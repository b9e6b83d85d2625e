import type { CodeOutcome, Discount } from '#ports/callables.ts';
import { hasCode } from '#ports/errors.ts';
import type { Offer } from '#ports/server/payments.ts';
import type { Promotion } from '#ports/server/provider-records.ts';
import type { ServerPorts } from '#ports/server/server-ports.ts';
import { describeTargets } from '../../domain/promotion-terms.ts';
import { discountOf, isChargeable, normalizeCode, statusOf, targetOf } from '../../domain/promotions.ts';
import { openUnlessUsed } from './code-uses.ts';

type Ports = Pick<ServerPorts, 'payments' | 'store' | 'ids'>;

/** Wider than the codes that we create, since the provider's dashboard can make them too. */
const POSSIBLE_CODE = /^[\w-]{1,100}$/;

/** A code can be given out again once its promotion is over. The redeemable one counts, or else the newest. */
export async function findPromotion({ payments }: Pick<Ports, 'payments'>, code: string): Promise<Promotion | null> {
  if (!POSSIBLE_CODE.test(code)) return null;
  const promotions = await payments.listPromotions(code);
  return promotions.find(({ redeemable }) => redeemable) ?? promotions[0] ?? null;
}

interface Order {
  offer: Offer;
  typedCode: string | null | undefined;
  uid: string;
  /** `null` unless it is verified. */
  address: string | null;
  /** The discount's end counts from this moment, which a consent names. */
  now: Date;
}

type OpenCheckout<Checkout> = (promotionId: string | null, discount: Discount | null) => Promise<Checkout>;

const UNUSABLE = 'cannot be used for this purchase';

/** Resolves to the discounted checkout, or to why there is none, in words that follow "The code …". */
async function openDiscounted<Checkout extends { sessionId: string }>(
  ports: Ports,
  code: string,
  { offer, uid, address, now }: Order,
  open: OpenCheckout<Checkout>,
): Promise<(Checkout & CodeOutcome) | string> {
  const promotion = await findPromotion(ports, code);
  if (!promotion) return 'is not one that we know';
  if (!promotion.redeemable) return statusOf(promotion, now) === 'used-up' ? 'has been used up' : 'has expired';
  if (!promotion.validFor.includes(targetOf(offer))) return `is only for ${describeTargets(promotion.validFor)}`;
  const discount = discountOf(promotion, offer, now);
  if (!isChargeable(discount.amountCents)) return UNUSABLE;
  // Otherwise every made-up address would be one more use.
  if (!address) return 'applies once your email address is verified';
  try {
    const use = { address, uid, promotionId: promotion.id };
    const checkout = await openUnlessUsed(ports, use, () => open(promotion.id, discount));
    return checkout ? { ...checkout, discount, codeRefusal: null } : 'works once, and you have used it';
  } catch (error) {
    // Only the provider knows whether a promotion is limited to another customer, or to a first purchase.
    if (hasCode(error, 'invalid-argument')) return UNUSABLE;
    throw error;
  }
}

/** Opens a checkout with the buyer's code. If the code cannot be used, opens it at the list price and says why. */
export async function openWithCode<Checkout extends { sessionId: string }>(
  ports: Ports,
  order: Order,
  open: OpenCheckout<Checkout>,
): Promise<Checkout & CodeOutcome> {
  const code = normalizeCode(order.typedCode ?? '');
  const outcome = code && (await openDiscounted(ports, code, order, open));
  if (typeof outcome !== 'string') return outcome;
  const subject = POSSIBLE_CODE.test(code) ? `The code ${code}` : 'That code';
  return { ...(await open(null, null)), discount: null, codeRefusal: code ? `${subject} ${outcome}.` : null };
}
