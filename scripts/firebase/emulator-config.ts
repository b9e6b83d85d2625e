import config from '../../firebase.json' with { type: 'json' };

export const LOOPBACK = '127.0.0.1';

/** The Firebase CLI starts the last four unasked. They are named so that they too stay on loopback. */
export const CLI_EMULATORS = ['auth', 'functions', 'hosting', 'hub', 'logging', 'eventarc', 'tasks'] as const;

const DIRECTIVES_TO_WIDEN = /\b(script|connect|frame)-src /g;

/** The committed `firebase.json`, for a scratch folder. Its CSP also admits the stand-ins for Google and Stripe. */
export function emulatorConfig(portOf: (name: (typeof CLI_EMULATORS)[number]) => number, standIns: string[]) {
  const widen = ({ key, value }: { key: string; value: string }) => ({
    key,
    value:
      key === 'Content-Security-Policy' ? value.replaceAll(DIRECTIVES_TO_WIDEN, `$&${standIns.join(' ')} `) : value,
  });
  return {
    functions: { ...config.functions, source: 'functions' },
    hosting: {
      ...config.hosting,
      public: 'site',
      headers: config.hosting.headers.map((rule) => ({ ...rule, headers: rule.headers.map(widen) })),
    },
    emulators: {
      ...Object.fromEntries(CLI_EMULATORS.map((name) => [name, { host: LOOPBACK, port: portOf(name) }])),
      ui: { enabled: false },
    },
  };
}
