import type { Server } from '#core/server/server.ts';
import { resolveServer } from '../resolve-server.ts';
import { projectWithId } from './addresses.ts';
import { projectId, settings } from './built-settings.ts';
import { cloudFunctions } from './cloud-functions.ts';
import { productionContainer } from './container.ts';

let server: Server | undefined;

// The build makes this object the module's `exports`, so each key is a function's whole name.
export default cloudFunctions(() => (server ??= resolveServer(productionContainer(settings, projectId))), {
  appCheck: projectWithId(settings, projectId).appCheckSiteKey !== null,
});
