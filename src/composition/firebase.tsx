import { connectInBrowser } from '#adapters/firebase/browser-connection.ts';
import { firebaseModule } from '#adapters/firebase/module.ts';
import { settings } from '../settings.ts';
import { projectName } from '../shell/project.ts';
import type { Backend } from './backend.ts';
import { Checkout } from './stripe-checkout.tsx';

export const project = settings[projectName];

export const backend: Backend = {
  module: firebaseModule(() => connectInBrowser(project)),
  Checkout: (props) => <Checkout publishableKey={project.stripePublishableKey} {...props} />,
};
