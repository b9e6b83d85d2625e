import { randomUUID } from 'node:crypto';
import { deleteApp } from 'firebase/app';
import type { Persistence } from 'firebase/auth';
import type { Project } from '#ports/settings.ts';
import { connect, type Connection } from './connection.ts';

/** Where a sign-in lasts from one run to the next. Web Storage has this shape. */
type SessionStorage = Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>;

const SESSION_KEY = 'firebase-session';

/** The SDK offers Node no lasting persistence. This has the shape of the one that it offers React Native. */
const persistenceIn = (storage: SessionStorage): Persistence =>
  class {
    static readonly type = 'LOCAL';
    readonly type = 'LOCAL';
    _isAvailable = () => Promise.resolve(true);
    // The SDK's key holds the app's name, which differs from run to run. It also asks for keys that are not the user's.
    _get = async (key: string): Promise<unknown> =>
      isUserKey(key) ? JSON.parse(storage.getItem(SESSION_KEY) ?? 'null') : null;
    _set = async (key: string, value: unknown) => {
      if (isUserKey(key)) storage.setItem(SESSION_KEY, JSON.stringify(value));
    };
    _remove = async (key: string) => {
      if (isUserKey(key)) storage.removeItem(SESSION_KEY);
    };
    _addListener = () => undefined;
    _removeListener = () => undefined;
  };

const isUserKey = (key: string) => key.startsWith('firebase:authUser:');

/** A client outside a browser: it has no popups and no App Check. One process can hold several. */
export const connectInNode = (
  project: Pick<Project, 'projectId' | 'apiKey' | 'appId'>,
  storage: SessionStorage,
): Connection => connect(project, { appName: randomUUID(), persistence: persistenceIn(storage) });

/** Ends the listeners and timers that would keep the process alive. The stored sign-in stays. */
export const disconnect = ({ app }: Connection): Promise<void> => deleteApp(app);
