export type Unsubscribe = () => void;

export interface Observer<T> {
  next(value: T): void;
  /** Final: a refusal or an unreadable document. A dropped connection is no error, and adapters reconnect. */
  error(error: Error): void;
}
