import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';

const RATE_LIMIT_WAITS_MS = [250, 500, 1000, 2000];

const ErrorBody = v.pipe(v.string(), v.parseJson(), v.object({ error: v.object({}) }));

/** The SDK takes any JSON without an `error` for success, even a proxy's 404. */
async function withErrorBody(response: Response): Promise<Response> {
  if (response.ok || v.safeParse(ErrorBody, await response.clone().text()).success) return response;
  const error = { type: 'api_error', message: `Status ${response.status} came without an explanation.` };
  return Response.json({ error }, { status: 502 });
}

/** Backs off from a 429, which the SDK does not. The waits count toward the request's timeout. */
export const patientFetch =
  (deadline: () => AbortSignal | undefined): typeof fetch =>
  async (url, init) => {
    const signal = AbortSignal.any([init?.signal, deadline()].filter((each) => each instanceof AbortSignal));
    let response = await fetch(url, { ...init, signal });
    for (const waitMs of RATE_LIMIT_WAITS_MS) {
      if (response.status !== 429) break;
      await response.body?.cancel();
      await sleep(waitMs * (0.5 + Math.random() / 2), undefined, { signal });
      response = await fetch(url, { ...init, signal });
    }
    return withErrorBody(response);
  };
