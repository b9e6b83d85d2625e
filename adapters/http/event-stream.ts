/** The data of each server-sent event, or `null` for a heartbeat. `EventSource` cannot send a bearer token. */
export async function* readEvents(body: ReadableStream<Uint8Array>): AsyncGenerator<unknown> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unfinished + decoder.decode(chunk.value, { stream: true })).split('\n\n');
    unfinished = events.pop() ?? '';
    for (const event of events) yield event.startsWith('data: ') ? JSON.parse(event.slice('data: '.length)) : null;
  }
}
