import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { siteOrigins } from '#functions/cloud/addresses.ts';
import { cloudFunctions } from '#functions/cloud/cloud-functions.ts';
import { CALLABLE_NAMES } from '#ports/callables.ts';
import { AppError } from '#ports/errors.ts';
import { parseSettings } from '#ports/settings.ts';
import { realSettings } from './real-settings.ts';

// Firebase's own wrapper logs every request.
vi.hoisted(() => {
  for (const level of ['debug', 'info', 'log', 'warn', 'error']) vi.spyOn(console, level).mockReturnValue();
});

/** Serves the functions on loopback, with as much of Express as they use. Gives the status of a POST to one. */
async function serve(server, options = { appCheck: false }) {
  const functions = cloudFunctions(() => server, options);
  const listener = createServer(async (request, response) => {
    const rawBody = await buffer(request);
    const get = (name) => request.headers[name.toLowerCase()];
    const send = (body) => response.end(JSON.stringify(body));
    const status = (statusCode) => Object.assign(response, { statusCode });
    await functions[request.url.slice(1)](
      Object.assign(request, { rawBody, body: JSON.parse(rawBody), get, header: get }),
      Object.assign(response, { status, send, json: send }),
    );
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());

  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"data":null}' };
  return async (name) => (await fetch(`http://127.0.0.1:${listener.address().port}/${name}`, post)).status;
}

describe('a request with no App Check token', () => {
  async function admittedBy(options) {
    const statusOf = await serve({ dispatch: async () => ({}) }, options);
    const statuses = await Promise.all(CALLABLE_NAMES.map(statusOf));
    return CALLABLE_NAMES.filter((_, index) => statuses[index] === 200);
  }

  test('reaches every function while App Check is off', async () => {
    expect(await admittedBy({ appCheck: false })).toEqual(CALLABLE_NAMES);
  });

  test('reaches only the desktop’s and the gateway’s once it is on', async () => {
    const admitted = ['createCustomToken', 'getUserSubscriptions', 'spendCredit', 'releaseCredit'];

    expect(await admittedBy({ appCheck: true })).toEqual(admitted);
  });
});

test('a webhook that fails gets a 500, so that Stripe sends it again', async () => {
  const statusOf = await serve({ receiveWebhook: () => Promise.reject(new AppError('aborted', 'Busy.')) });

  expect(await statusOf('stripeWebhook')).toBe(500);
});

describe('the origins that a project’s functions send users back to', () => {
  const settings = parseSettings(realSettings);
  const firebaseHosts = (id) => [`https://${id}.web.app`, `https://${id}.firebaseapp.com`];

  test('leave the development host out of production', () => {
    expect(siteOrigins(settings, 'fadein-live')).toEqual(['https://fadein.test', ...firebaseHosts('fadein-live')]);
  });

  test('take the production host into development, for ?dev', () => {
    const hosts = ['https://dev.fadein.test', 'https://fadein.test'];

    expect(siteOrigins(settings, 'fadein-dev')).toEqual([...hosts, ...firebaseHosts('fadein-dev')]);
  });

  test('are unknown for a project that the settings do not name', () => {
    expect(() => siteOrigins(settings, 'other')).toThrow('The settings name no Firebase project “other”.');
  });
});
