export type Unsubscribe = () => void;

export interface Observer<T> {
  next(value: T): void;
  /** A refusal, an unreadable document or a failed fetch. An adapter's listener ends with it, but a use case may
   * call `next` again once it recovers. Adapters do not report a dropped connection: they reconnect. */
  error(error: Error): void;
}
