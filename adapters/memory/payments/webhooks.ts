import { createHmac, timingSafeEqual } from 'node:crypto';
import * as v from 'valibot';
import type { ClockPort } from '#ports/server/system.ts';
import { refusal } from './change.ts';
import type { SandboxEvent } from './records.ts';
import { toSeconds } from './time.ts';

const TOLERANCE_SECONDS = 300;

const Body = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ data: v.object({ object: v.object({ customer: v.nullish(v.string()) }) }) }),
);

export const eventBody = ({ id, type, createdAt, objectId, customerId }: SandboxEvent): string =>
  JSON.stringify({ id, type, created: createdAt, data: { object: { id: objectId, customer: customerId } } });

export type WebhookSigner = ReturnType<typeof webhookSigner>;

/** Stripe's scheme: an HMAC of the time and the exact bytes of the body. */
export function webhookSigner(secret: string, clock: ClockPort) {
  const hmac = (seconds: number, rawBody: string) => createHmac('sha256', secret).update(`${seconds}.${rawBody}`);

  return {
    sign(rawBody: string): string {
      const seconds = toSeconds(clock.now());
      return `t=${seconds},v1=${hmac(seconds, rawBody).digest('hex')}`;
    },

    read(rawBody: string, signature: string): { customerId: string } | null {
      const [, time, digest] = /^t=(\d{1,12}),v1=([0-9a-f]{64})$/.exec(signature) ?? [];
      const isSigned = digest && timingSafeEqual(Buffer.from(digest, 'hex'), hmac(Number(time), rawBody).digest());
      if (!isSigned || toSeconds(clock.now()) - Number(time) > TOLERANCE_SECONDS) {
        throw refusal('The webhook signature is not valid.');
      }
      const body = v.safeParse(Body, rawBody);
      if (!body.success) throw refusal('The webhook body is not an event.');
      const customerId = body.output.data.object.customer;
      return customerId ? { customerId } : null;
    },
  };
}
