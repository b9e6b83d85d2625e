import * as v from 'valibot';
import { Tax } from './records/account.ts';
import { normalizeEmail, parseEmail } from './email-address.ts';
import { AppError } from './errors.ts';
import { OWN_DOWNLOAD_BASE } from './release-paths.ts';

const PLACEHOLDER = /placeholder|(^|[.@/])example(\.(com|org|net))?($|[/:])|^demo-/i;

const Text = v.pipe(v.string(), v.trim(), v.nonEmpty('Must not be empty.'));
const Host = v.pipe(v.string(), v.regex(/^[a-z0-9.-]+$/, 'Must be a host name, with no scheme, port or path.'));
const Day = v.pipe(
  v.string(),
  v.trim(),
  // A day that its month lacks, such as February 30, comes back as another.
  v.check((day) => new Date(day).toJSON()?.slice(0, 10) === day, 'Must be a date, written like 2025-07-07.'),
);

const groupOf = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.strictObject(entries, ({ expected }) =>
    expected === 'never' ? 'There is no such setting. Remove it, or check its spelling.' : 'Must be an object.',
  );

const Brand = groupOf({
  suiteName: v.optional(Text, 'Cold Open'),
  editorName: v.optional(Text, 'Studio'),
  assistantName: v.optional(Text, 'Quill'),
  urlScheme: v.optional(
    v.pipe(
      v.string(),
      v.regex(
        /^(?!(https?|javascript|data|file|blob)$)[a-z][a-z0-9+.-]*$/,
        'Must be the desktop app’s own URL scheme.',
      ),
    ),
    'coldopen',
  ),
  operatorName: v.optional(Text, 'Placeholder Company'),
  /** Stands on the legal pages and under every mail. Only the local backend runs without it. */
  postalAddress: v.exactOptional(Text),
  supportEmail: v.optional(
    v.pipe(
      v.string(),
      v.check((typed) => parseEmail(typed) !== null, 'Must be an e-mail address.'),
      v.transform(normalizeEmail),
    ),
    'support@coldopen.example',
  ),
});
export type Brand = v.InferOutput<typeof Brand>;

/** A Firebase project with the host that serves it. Nothing here is secret. */
const project = (host: string, projectId: string) =>
  v.optional(
    groupOf({
      host: v.optional(Host, host),
      projectId: v.optional(Text, projectId),
      apiKey: v.optional(Text, 'placeholder'),
      appId: v.optional(Text, 'placeholder'),
      stripePublishableKey: v.optional(
        v.pipe(v.string(), v.startsWith('pk_', 'Must be a publishable key, which starts with pk_.')),
        'pk_test_placeholder',
      ),
      /** A reCAPTCHA Enterprise site key turns App Check on. */
      appCheckSiteKey: v.optional(v.nullable(Text), null),
    }),
    {},
  );

const Settings = groupOf({
  brand: v.optional(Brand, {}),
  production: project('coldopen.example', 'demo-cold-open'),
  development: project('dev.coldopen.example', 'demo-cold-open'),
  /** Each build's path is appended. The default leads to the current release, on both backends. */
  downloadBase: v.optional(
    v.pipe(v.string(), v.regex(/^(https:\/\/|\/)\S*[^/\s]$/, 'Must be an https address with no slash at its end.')),
    OWN_DOWNLOAD_BASE,
  ),
  /** The day on which the license or the privacy policy last changed. */
  legalDate: v.optional(Day, '2025-07-07'),
  launched: v.optional(v.boolean(), false),
  /** For every new sale, and said wherever a price is named. Subscribers keep their own terms. */
  tax: v.optional(Tax, false),
});
export type Settings = v.InferOutput<typeof Settings>;
export type Project = Settings['production'];

/** Fills in the defaults, or throws with every wrong setting named. */
export function parseSettings(input: unknown): Settings {
  const result = v.safeParse(Settings, input);
  if (result.success) return result.output;
  const problems = result.issues.map((issue) => `${v.getDotPath(issue) ?? 'settings'}: ${issue.message}`);
  throw new AppError('invalid-argument', `Invalid settings. ${problems.join(' ')}`);
}

/** The names of a group's settings that have no real value yet, such as `production.host`. */
export function placeholdersIn(settings: Settings, group: 'brand' | 'production' | 'development'): string[] {
  const values = group === 'brand' ? { postalAddress: 'placeholder', ...settings.brand } : settings[group];
  return Object.entries(values)
    .filter(([, value]) => value !== null && PLACEHOLDER.test(value))
    .map(([name]) => `${group}.${name}`);
}

/** The names of the settings that a production build refuses. The development project may be left out, but only whole. */
export function placeholderSettings(settings: Settings): string[] {
  const { development, downloadBase } = settings;
  const isLeftOut = JSON.stringify(development) === JSON.stringify(parseSettings({}).development);
  const names = [
    ...placeholdersIn(settings, 'brand'),
    ...placeholdersIn(settings, 'production'),
    ...(isLeftOut ? [] : placeholdersIn(settings, 'development')),
  ];
  const leadsNowhere = downloadBase.startsWith('/')
    ? downloadBase !== OWN_DOWNLOAD_BASE
    : PLACEHOLDER.test(downloadBase);
  return leadsNowhere ? [...names, 'downloadBase'] : names;
}
