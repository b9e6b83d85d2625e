import { once } from 'node:events';
import { connect } from 'node:net';

/**
 * One kept-alive HTTP connection. `fetch` costs more than the handlers that it would measure, and would pull
 * every ratio towards 1.
 */
export async function openConnection(port: number) {
  const socket = connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let waiting;
  let received = '';

  socket.on('data', (text) => {
    received += text;
    const head = /content-length: (\d+)\r\n(?:.+\r\n)*\r\n/i.exec(received);
    if (!head || received.length < head.index + head[0].length + Number(head[1])) return;
    if (received.startsWith('HTTP/1.1 200')) waiting.resolve();
    else waiting.reject(new Error(`The server answered: ${received}`));
    received = '';
  });
  socket.on('error', (error) => waiting?.reject(error));
  socket.on('close', () => waiting?.reject(new Error('The server closed the connection.')));

  return {
    /** Rejects unless the status is 200. */
    post(path: string, idToken: string, data: unknown): Promise<void> {
      const body = JSON.stringify({ data });
      waiting = Promise.withResolvers();
      socket.write(
        `POST ${path} HTTP/1.1\r\nhost: localhost:${port}\r\nauthorization: Bearer ${idToken}\r\n` +
          `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
      return waiting.promise;
    },
    [Symbol.dispose]: () => void socket.destroy(),
  };
}
