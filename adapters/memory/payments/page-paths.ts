/** Where a server mounts the sandbox's payment pages. */
export const PAYMENT_PAGES_PATH = '/sandbox/payments';

export const pagePath = (page: 'checkout' | 'portal' | 'invoice' | 'receipt', id: string): string =>
  `${PAYMENT_PAGES_PATH}/${page}/${encodeURIComponent(id)}`;

export const portalPath = (customerId: string, returnUrl: string): string =>
  `${pagePath('portal', customerId)}?${new URLSearchParams({ return: returnUrl }).toString()}`;

export const clientSecretOf = (sessionId: string): string => `${sessionId}_secret_sandbox`;

export const sessionIdOf = (clientSecret: string): string => clientSecret.replace(/_secret_.*/, '');
