import { deleteApp, initializeApp } from 'firebase/app';
import { connectAuthEmulator, initializeAuth } from 'firebase/auth';
import { initializeFirestore } from 'firebase/firestore';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { approveAs, example, testSharedExamples } from '#tests/desktop/examples.ts';
import { closeClients, newClient, newWriter } from './support/clients.ts';
import { emulatorHosts, firestoreIsMissing, PROJECT_ID } from './support/services.ts';

afterAll(closeClients);

describe.skipIf(firestoreIsMissing)('docs/desktop.md on Firebase', () => {
  testSharedExamples({ newWriter, newClient });

  test('a hand-off signs the web SDK in', async () => {
    const app = initializeApp({ projectId: PROJECT_ID, apiKey: 'emulated' }, 'documented-desktop');
    onTestFinished(() => deleteApp(app));
    const auth = initializeAuth(app);
    connectAuthEmulator(auth, `http://${emulatorHosts.auth}`, { disableWarnings: true });
    const firestore = initializeFirestore(app, { host: emulatorHosts.firestore, ssl: false });

    const { signIn } = await example('hand-off-firebase.mjs');
    const writer = await newWriter();
    const approval = Promise.withResolvers();
    const show = (link, code) => approval.resolve(approveAs(writer, link, code));
    const [user] = await Promise.all([
      signIn({ auth, firestore, site: process.env.SITE_ORIGIN, show }),
      approval.promise,
    ]);
    expect(user.uid).toBe(writer.uid);
  });
});
