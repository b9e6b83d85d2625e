import 'reflect-metadata/lite';
import { Container } from 'inversify';
import { memoryClientModule } from '#adapters/memory/client.ts';
import { mailboxModule, memoryIdentityModule, memoryStorageModule, memoryTokens } from '#adapters/memory/module.ts';
import { sandboxPaymentsModule, sandboxPaymentsToken } from '#adapters/memory/payments/module.ts';
import { memoryStore, type MemoryStore } from '#adapters/memory/store.ts';
import { cryptoIds } from '#adapters/node/system.ts';
import type { SessionAuthOptions } from '#adapters/protocol/session-auth.ts';
import { tokens } from '#adapters/tokens.ts';
import { MINUTE_MS } from '#core/domain/calendar.ts';
import { catalogue } from '#core/domain/plans.ts';
import { clientDocuments } from '#core/server/client-documents.ts';
import { createServer, type Server } from '#core/server/server.ts';
import { parseResult, type CallableName, type CallableRequest } from '#ports/callables.ts';
import type { ConsoleCallName, ConsoleRequest } from '#ports/console/table.ts';
import type { LogDetails, LogPort } from '#ports/log.ts';
import type { ServerConfig, ServerPorts } from '#ports/server/server-ports.ts';
import type { IdsPort } from '#ports/server/system.ts';
import { parseSettings } from '#ports/settings.ts';
import { clientIn } from './client.ts';
import { useUpTrial } from './on-free.ts';

export const ORIGIN = 'http://localhost:4173';
export const GATEWAY_SECRET = 'gateway-secret-for-tests';
export const CHEAP_PASSWORD_COST = 2;

const { brand } = parseSettings({});

export interface WorldOptions {
  start?: Date | string;
  seed?: number;
  config?: Partial<ServerConfig>;
  store?: MemoryStore;
  /** Stands between the server and its ports, to count, delay or fail calls. Returns those it replaces. */
  wrap?: (ports: ServerPorts) => Partial<ServerPorts>;
}

export function fakeClock(start: Date | string = '2027-01-15T12:00:00Z') {
  let nowMs = new Date(start).getTime();
  return {
    now: () => new Date(nowMs),
    billingNow: () => new Date(nowMs),
    advance: (ms: number) => void (nowMs += ms),
    set: (date: Date | string) => void (nowMs = new Date(date).getTime()),
  };
}

export function seededIds(seed = 1): IdsPort {
  let count = 0;
  return { digest: cryptoIds.digest, random: () => cryptoIds.digest(`${seed}:${count++}`).slice(0, 28) };
}

function recordingLog() {
  const logged: { level: keyof LogPort; message: string; details?: LogDetails }[] = [];
  const log: LogPort = {
    info: (message, details) => void logged.push({ level: 'info', message, details }),
    error: (message, details) => void logged.push({ level: 'error', message, details }),
  };
  return { log, logged };
}

export const commandLine =
  (server: Server) =>
  <Name extends ConsoleCallName>(name: Name, request?: ConsoleRequest<Name>) =>
    server.admin.call(name, { uid: null, name: 'founder' }, request);

export type World = ReturnType<typeof createWorld>;

/** The next sweep, by which whatever a call has left unfinished is due. */
export function sweepLater({ clock, server }: World) {
  clock.advance(5 * MINUTE_MS);
  return server.sweep();
}

/** The tests' composition root: the whole backend in memory, with a fake clock and seeded ids. */
export function createWorld(options: WorldOptions = {}) {
  const clock = fakeClock(options.start);
  const ids = seededIds(options.seed);
  const store = options.store ?? memoryStore();
  const { log, logged } = recordingLog();
  const config: ServerConfig = { brand, origins: [ORIGIN], gatewaySecret: GATEWAY_SECRET, ...options.config };

  const container = new Container();
  container.bind(tokens.clock).toConstantValue(clock);
  container.bind(tokens.ids).toConstantValue(ids);
  container.bind(tokens.config).toConstantValue(config);
  container.load(
    memoryStorageModule(store),
    mailboxModule,
    memoryIdentityModule(CHEAP_PASSWORD_COST),
    sandboxPaymentsModule(catalogue(brand.suiteName)),
  );

  const sandbox = container.get(sandboxPaymentsToken);
  const mailbox = container.get(memoryTokens.mailbox);
  const directory = container.get(memoryTokens.directory);
  const identity = container.get(tokens.identity);
  const ports: ServerPorts = { store, payments: sandbox.port, identity, mail: mailbox, clock, ids, log, config };
  const server = createServer({ ...ports, ...options.wrap?.(ports) });
  const documents = clientDocuments({ ...ports, changeFeed: store });

  const dispatch = (name: string, idToken: string | null, data: unknown) =>
    server.dispatch(name, { idToken, gatewaySecret: null, origin: config.origins[0] }, data);

  let userCount = 0;

  return {
    /** Unwrapped. */
    ports,
    container,
    server,
    clock,
    store,
    sandbox,
    mailbox,
    logged,
    /** Calls a function with any token and any data, and returns its JSON. */
    dispatch,
    /** Makes an operator call as the command line does. */
    admin: commandLine(server),
    deliverWebhooks: () => sandbox.deliverWebhooks((rawBody, signature) => server.receiveWebhook(rawBody, signature)),

    async releaseCredit(request: CallableRequest<'releaseCredit'>) {
      const gateway = { idToken: null, gatewaySecret: config.gatewaySecret, origin: null };
      return parseResult('releaseCredit', await server.dispatch('releaseCredit', gateway, request));
    },

    /**
     * A user with no password, who signs in afresh for each call, however far the clock has moved. By default they are
     * on Free with its credits: verified, at an inbox that has had its trial. `verified: true` leaves them the trial.
     */
    newUser({ email = `writer${++userCount}@example.com`, verified }: { email?: string; verified?: boolean } = {}) {
      if (verified === undefined) void useUpTrial(store, email);
      const fields = {
        email,
        emailVerified: verified ?? true,
        displayName: null,
        providerIds: ['password'],
        passwordHash: null,
      };
      const created = directory.create(fields);
      const current = () => directory.byUid(created.uid) ?? created;
      const idToken = (provider = 'password') => directory.session({ ...current(), disabled: false }, provider).idToken;
      return {
        uid: created.uid,
        email,
        idToken,
        call: async <Name extends CallableName>(name: Name, request?: CallableRequest<Name>) =>
          parseResult(name, await dispatch(name, idToken(), JSON.parse(JSON.stringify(request ?? null)))),
        verifyEmail: () => void directory.save({ ...current(), emailVerified: true }),
        disable: () => void directory.save({ ...current(), disabled: true }),
      };
    },

    /** A browser tab or a desktop, signed out. `chooseAccount` answers its popups. */
    newClient(session: Pick<SessionAuthOptions, 'chooseAccount' | 'storage'> = {}) {
      const client = new Container();
      const service = container.get(memoryTokens.signIn).call;
      client.load(memoryClientModule({ dispatch, documents }, { service, now: clock.now, ...session }));
      return { ...clientIn(client), log };
    },
  };
}
