/** One address is one account, however it is typed. */
export const normalizeEmail = (typed: string): string => typed.trim().toLowerCase();
