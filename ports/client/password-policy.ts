import type { PasswordPolicy } from './auth.ts';

/** Firebase's default. The local backends enforce it, and pages show it until the project's own policy is known. */
export const DEFAULT_PASSWORD_POLICY: PasswordPolicy = {
  minLength: 6,
  maxLength: null,
  requiresLowercase: false,
  requiresUppercase: false,
  requiresNumber: false,
  requiresSymbol: false,
};
