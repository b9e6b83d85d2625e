import { parseResult, type CallableName, type CallableOutput } from '#ports/callables.ts';
import type { Reply } from '#ports/client/head-start.ts';
import { readReply } from './callables.ts';

/** The result in the reply that a page's head got, or `null` if it holds none. */
export function earlyResult<Name extends CallableName>(name: Name, reply: Reply): CallableOutput<Name> | null {
  try {
    return parseResult(name, readReply(reply));
  } catch {
    return null;
  }
}
