import { once } from 'node:events';
import type { Server } from 'node:net';

/** Listens on loopback, and answers with the host and port. Port 0 takes a free one. */
export async function listen(server: Server, port: number): Promise<string> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The server has no port.');
  return `${address.address}:${address.port}`;
}
