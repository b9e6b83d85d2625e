import type { LogDetails, LogPort } from '#ports/log.ts';

/** Values are quoted as JSON and line breaks are escaped, so that no text can pose as another line. */
function line(level: string, message: string, details: LogDetails = {}): string {
  const fields = Object.entries(details).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `${[new Date().toISOString(), level, JSON.stringify(message).slice(1, -1), ...fields].join(' ')}\n`;
}

/** One line per event, on standard error: standard output is kept for a command's result. */
export const terminalLog: LogPort = {
  info: (message, details) => void process.stderr.write(line('info', message, details)),
  error: (message, details) => void process.stderr.write(line('error', message, details)),
};
