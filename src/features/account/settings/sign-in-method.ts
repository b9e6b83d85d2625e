import type { AuthUser, SocialProvider } from '#ports/client/auth.ts';

const PROVIDERS = [
  { id: 'google.com', name: 'Google' },
  { id: 'apple.com', name: 'Apple' },
] as const;

/** The provider whose popup proves who this user is, or `null` if a password does. */
export function popupProviderOf({ providerData }: AuthUser): { id: SocialProvider; name: string } | null {
  const uses = (id: string) => providerData.some(({ providerId }) => providerId === id);
  return uses('password') ? null : (PROVIDERS.find(({ id }) => uses(id)) ?? null);
}
