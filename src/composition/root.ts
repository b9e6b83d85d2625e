import 'reflect-metadata/lite';
import { Container } from 'inversify';
import { browserModule } from '#adapters/browser/module.ts';
import { tokens } from '#adapters/tokens.ts';
import { backend } from '#backend';
import { createEntryUseCases } from '#core/client/entry-use-cases.ts';
import { ownTimeZone } from '#core/domain/time-zones.ts';
import { withHeadStart } from './with-head-start.ts';

const container = new Container({ defaultScope: 'Singleton' });
container.load(browserModule, backend.module);

const auth = container.get(tokens.auth);

export const useCases = createEntryUseCases({
  auth,
  documents: container.get(tokens.documents),
  functions: withHeadStart(container.get(tokens.functions), auth),
  log: container.get(tokens.log),
  timeZone: ownTimeZone,
});

// Auth can find the session ended first, and then nothing takes the reply that says why.
void globalThis.headStart?.whySignedOut.then((notice) => notice && useCases.signOutNotice.set(notice));

export const { Checkout } = backend;
