// Runs the stand-in for Stripe as a process of its own.
import { parseArgs } from 'node:util';
import { startStripeStandIn } from './stand-in.ts';

const { values } = parseArgs({
  options: {
    port: { type: 'string', default: '0' },
    'webhook-url': { type: 'string' },
    'clock-file': { type: 'string' },
  },
});

const { url } = await startStripeStandIn({
  port: Number(values.port),
  webhookUrl: values['webhook-url'],
  clockFile: values['clock-file'],
});
console.log(`The stand-in for Stripe is at ${url}`);
