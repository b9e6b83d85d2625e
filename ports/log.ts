/** Details are flat on purpose: log ids and messages, never a request, a token or an SDK's error object. */
export type LogDetails = Record<string, string | number | boolean | null>;

export interface LogPort {
  info(message: string, details?: LogDetails): void;
  error(message: string, details?: LogDetails): void;
}
