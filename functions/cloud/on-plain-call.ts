import { onCall, type CallableOptions, type CallableRequest, type Request } from 'firebase-functions/https';

/**
 * `onCall`, with `data` as the JSON that was sent. The SDK's own decoding would answer 500 to an unknown `@type` or to
 * deep nesting, before the handler could refuse them.
 */
export function onPlainCall(options: CallableOptions, handler: (call: CallableRequest<unknown>) => Promise<unknown>) {
  const setAside = new WeakMap<Request, unknown>();
  const callable = onCall<unknown>(options, (call) => handler({ ...call, data: setAside.get(call.rawRequest) }));

  function receive(...[request, response]: Parameters<typeof callable>) {
    const body: unknown = request.body;
    if (typeof body === 'object' && body !== null && 'data' in body) {
      setAside.set(request, body.data);
      body.data = null;
    }
    return callable(request, response);
  }
  // A deploy reads a function's options from its properties, so the wrapper needs them too.
  return Object.assign(receive, callable);
}
