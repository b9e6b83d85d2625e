import * as v from 'valibot';
import { connectInBrowser } from '#adapters/firebase/browser-connection.ts';
import { toEmulators } from '#adapters/firebase/emulators.ts';
import { firebaseModule } from '#adapters/firebase/module.ts';
import type { Backend } from './backend.ts';
import { backend as production, project } from './firebase.tsx';

const Emulators = v.pipe(
  v.string('This build needs the emulators’ ports. Make it with `npm run start:firebase`.'),
  v.parseJson(),
  v.object({ auth: v.string(), firestore: v.string(), functions: v.string(), stripeJsUrl: v.nullable(v.string()) }),
);

const { stripeJsUrl, ...hosts } = v.parse(Emulators, import.meta.env.VITE_EMULATORS);

// Stripe's loader fetches nothing when it finds `window.Stripe`, which the stand-in defines.
if (stripeJsUrl) document.head.append(Object.assign(document.createElement('script'), { src: stripeJsUrl }));

export const backend: Backend = {
  ...production,
  module: firebaseModule(() => toEmulators(connectInBrowser(project), hosts)),
};
