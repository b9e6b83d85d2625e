import type { FirebaseApp } from 'firebase/app';
import type { AppCheck } from 'firebase/app-check';
import { browserLocalPersistence, browserPopupRedirectResolver, type Auth } from 'firebase/auth';
import type { Project } from '#ports/settings.ts';
import { connect, type Connection, type Popups } from './connection.ts';
import { storedUid } from './stored-session.ts';

const canInitialize = (resolver: unknown): resolver is { _initialize(auth: Auth): Promise<unknown> } =>
  typeof resolver === 'object' && resolver !== null && '_initialize' in resolver;

/**
 * The SDK loads a helper frame before it opens a popup, and a popup that comes late is blocked. Its own remedy, on
 * Safari and phones only, holds up every page until the frame is there. This loads the frame in the background.
 */
function backgroundPopups(): Popups {
  const Resolver = browserPopupRedirectResolver;
  const instance: unknown = typeof Resolver === 'function' ? Reflect.construct(Resolver, []) : null;
  if (!canInitialize(instance)) return { resolver: Resolver, prepare: () => undefined };

  // The SDK takes a class and constructs it, so this constructor returns the instance above.
  function PreparedResolver() {
    return instance;
  }
  PreparedResolver.prototype = Reflect.getPrototypeOf(instance);
  // After a failure the click tries again, and reports it.
  return { resolver: PreparedResolver, prepare: (auth) => void instance._initialize(auth).catch(() => undefined) };
}

function appCheckStarter(app: FirebaseApp, siteKey: string): () => Promise<void> {
  let appCheck: AppCheck | undefined;
  return async () => {
    const { initializeAppCheck, ReCaptchaEnterpriseProvider } = await import('firebase/app-check');
    appCheck ??= initializeAppCheck(app, {
      provider: new ReCaptchaEnterpriseProvider(siteKey),
      isTokenAutoRefreshEnabled: true,
    });
  };
}

/** A page in the back-forward cache misses a sign-out, and the SDK would go on with the user whom it has in memory. */
function reloadIfSignedOutMeanwhile(auth: Auth, apiKey: string): void {
  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted || !auth.currentUser || storedUid(apiKey) === auth.currentUser.uid) return;
    document.body.hidden = true;
    location.reload();
  });
}

export function connectInBrowser(project: Project): Connection {
  // Safari partitions another domain's storage, which breaks popups. Any other host has only Firebase's domain to use.
  const authDomain = location.hostname === project.host ? project.host : `${project.projectId}.firebaseapp.com`;
  const connection = connect(project, { authDomain, persistence: browserLocalPersistence });
  reloadIfSignedOutMeanwhile(connection.auth, project.apiKey);
  const startAppCheck = project.appCheckSiteKey ? appCheckStarter(connection.app, project.appCheckSiteKey) : undefined;
  return { ...connection, origin: location.origin, popups: backgroundPopups(), startAppCheck };
}
