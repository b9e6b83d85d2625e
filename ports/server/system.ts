export interface ClockPort {
  /** For sign-ins, rate limits and retries. */
  now(): Date;
  /** For plans and credits. It differs from `now` only where a sandbox has moved it. */
  billingNow(): Date;
}

export interface IdsPort {
  /** 22 or more letters and digits that nobody can guess. */
  random(): string;
  /** SHA-256, in hex. */
  digest(text: string): string;
}
