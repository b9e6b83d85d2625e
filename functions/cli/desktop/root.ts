import 'reflect-metadata/lite';
import { Container } from 'inversify';
import { httpBilling } from '#adapters/http/callables.ts';
import { terminalLog } from '#adapters/node/log.ts';
import { readSettings } from '#adapters/node/settings-file.ts';
import { cryptoIds } from '#adapters/node/system.ts';
import { tokens } from '#adapters/tokens.ts';
import { createDesktopUseCases } from '#core/client/desktop/use-cases.ts';
import { connectBackend, type DesktopOptions } from './backends.ts';

/** The desktop client's composition root. */
export async function openDesktop(options: DesktopOptions) {
  const settings = readSettings();
  const { site, functionsUrl, module, close } = await connectBackend(options, settings);
  const container = new Container();
  container.load(module);

  const useCases = createDesktopUseCases({
    auth: container.get(tokens.auth),
    documents: container.get(tokens.documents),
    billing: container.get(tokens.billing),
    billingAs: (idToken) => httpBilling(functionsUrl, () => Promise.resolve(idToken)),
    ids: cryptoIds,
    log: terminalLog,
  });
  return { ...useCases, site, urlScheme: settings.brand.urlScheme, close };
}

export type Desktop = Awaited<ReturnType<typeof openDesktop>>;
