import { lazy } from 'react';
import { connectInBrowser } from '#adapters/firebase/browser-connection.ts';
import { firebaseModule } from '#adapters/firebase/module.ts';
import { settings } from '../settings.ts';
import { projectName } from '../project.ts';
import type { Backend } from './backend.ts';

const Checkout = lazy(async () => ({ default: (await import('./stripe-checkout.tsx')).Checkout }));

export const project = settings[projectName];

export const backend: Backend = {
  module: firebaseModule(() => connectInBrowser(project)),
  Checkout: (props) => <Checkout publishableKey={project.stripePublishableKey} {...props} />,
};
