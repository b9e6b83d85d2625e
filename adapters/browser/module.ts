import { ContainerModule } from 'inversify';
import type { LogPort } from '#ports/log.ts';
import { tokens } from '../tokens.ts';

const consoleLog: LogPort = {
  info: (message, details = {}) => console.info(message, details),
  error: (message, details = {}) => console.error(message, details),
};

export const browserModule = new ContainerModule(({ bind }) => {
  bind(tokens.log).toConstantValue(consoleLog);
});
