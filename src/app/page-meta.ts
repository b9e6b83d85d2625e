import { paths } from '#core/domain/paths.ts';
import { brand } from '#src/settings.ts';

const { suiteName, editorName, assistantName } = brand;

interface PageMeta {
  title: string;
  description: string;
  indexed: boolean;
  /** The image in `src/public/social`. */
  card: string;
}

const listed = (title: string, description: string, card = 'home'): PageMeta => ({
  title: `${title} · ${suiteName}`,
  description,
  indexed: true,
  card,
});

const unlisted = (title: string, description = `Your ${suiteName} account.`, card?: string): PageMeta => ({
  ...listed(title, description, card),
  indexed: false,
});

const PAGES: Record<string, PageMeta> = {
  [paths.home]: {
    ...listed('', `${editorName} is a quiet desktop editor for screenplays. ${assistantName} helps when you ask.`),
    title: `${suiteName}: the screenwriting suite`,
  },
  [paths.editor]: listed(
    `${editorName}, the screenplay editor`,
    'Distraction-free writing, with Fountain and Final Draft import and export. Try Fountain in your browser.',
    'editor',
  ),
  [paths.quill]: listed(
    `${assistantName}, the writing assistant`,
    'Brainstorm, develop characters and polish dialogue, and know what leaves your machine when you do.',
    'quill',
  ),
  [paths.pricing]: listed(
    'Pricing',
    'Free, Pro and Pro Annual compared, with credits and the trial explained.',
    'pricing',
  ),
  [paths.about]: listed('About', `What ${suiteName} is for, and the rules it is made by.`, 'about'),
  [paths.support]: listed(
    'Support',
    'Answers on accounts, billing and the desktop app, and how to reach us.',
    'support',
  ),
  [paths.license]: listed('License agreement', `The terms on which you use ${suiteName}.`, 'license'),
  [paths.privacy]: listed('Privacy policy', `What ${suiteName} collects, why, and what you can turn off.`, 'privacy'),
  [paths.comingSoon]: listed('Coming soon', `Join the waitlist to hear when ${suiteName} opens.`, 'coming-soon'),

  [paths.download]: listed(`Download ${editorName}`, `Get ${editorName} for Mac, Windows or Linux.`, 'download'),
  [paths.downloadMac]: listed(`${editorName} for Mac`, 'Builds for Apple Silicon and Intel Macs.', 'download-mac'),
  [paths.downloadWindows]: listed(`${editorName} for Windows`, 'For 64-bit Windows 10 or later.', 'download-windows'),
  [paths.downloadLinux]: listed(`${editorName} for Linux`, 'Builds for x86_64 and arm64.', 'download-linux'),
  [paths.downloadSuccess]: unlisted('Thanks for downloading', `First steps with ${editorName}.`, 'download'),

  [paths.signIn]: unlisted('Sign in', `Sign in to ${suiteName} with Apple, Google or your email address.`),
  [paths.signUp]: unlisted('Create your account', `Start writing with ${suiteName}. No card needed.`),
  [paths.forgotPassword]: unlisted('Reset your password', 'Get a link with which to set a new password.'),
  [paths.authAction]: unlisted('Confirm your request'),
  [paths.showAuthToken]: unlisted('Authentication token'),
  [paths.handOff]: unlisted('Sign in to the desktop app'),
  [paths.purchase]: unlisted('Checkout'),
  [paths.profile]: unlisted('Overview'),
  [paths.currentPlan]: unlisted('Current Plan'),
  [paths.usage]: unlisted('Usage'),
  [paths.billing]: unlisted('Billing'),
  [paths.creditHistory]: unlisted('Credit History'),
  [paths.settings]: unlisted('Settings'),
};

export const withoutTrailingSlash = (pathname: string): string => pathname.replace(/(?<=.)\/+$/, '');

export const canonicalUrl = (origin: string, pathname: string): string => origin + pathname.replace(/\/+$/, '');

/** A path with no entry, such as `/purchase/pro-annual`, takes that of its first segment. */
export function metaOf(pathname: string): PageMeta {
  const path = withoutTrailingSlash(pathname).toLowerCase();
  return PAGES[path] ?? PAGES[`/${path.split('/')[1]}`] ?? { ...unlisted(''), title: suiteName };
}
