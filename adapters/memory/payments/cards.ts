export const TEST_CARDS = { pays: '4242 4242 4242 4242', declined: '4000 0000 0000 0002' } as const;

const digitsOf = (cardNumber: string) => cardNumber.replaceAll(/[\s-]/g, '');

/** What a card number does when charged. Any but the test cards is `unknown`, so a real card never "pays". */
export function judgeCard(cardNumber: string): 'pays' | 'declined' | 'unknown' {
  if (digitsOf(cardNumber) === digitsOf(TEST_CARDS.pays)) return 'pays';
  return digitsOf(cardNumber) === digitsOf(TEST_CARDS.declined) ? 'declined' : 'unknown';
}
