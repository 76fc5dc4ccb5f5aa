import { createParser } from 'eventsource-parser';
import type { Endpoint } from './endpoint';
import { TwospeedError, connectionFailure } from './error';
import { after, backoffMs, forwardAbort, sleep } from './waiting';
import type { LogEvent } from './wire';

/** The server sends a heartbeat every 15 s. */
const MAX_SILENCE_MS = 40_000;
/** A connection that lasted this long resets the backoff, even if it carried no event. */
const STEADY_AFTER_MS = 10_000;
const MAX_RETRY_AFTER_MS = 60_000;
/** Above the largest event that a server can be set to accept. */
const MAX_EVENT_CHARS = 32 * 1024 * 1024;
const EVENT_STREAM = 'text/event-stream';

export interface StreamOptions {
  /** The cursor of the last event that you have dealt with. By default, the log is read from its start. */
  readonly after?: number;
  /** Ends the loop, with no error. */
  readonly signal?: AbortSignal;
  readonly onConnect?: () => void;
  /** The connection failed or was lost, and the next attempt comes after `retryInMs`. */
  readonly onDisconnect?: (error: TwospeedError, retryInMs: number) => void;
}

/** Every event once, in order, over as many connections as it takes. It reads no faster than its consumer. */
export async function* streamEvents(
  endpoint: Endpoint,
  path: string,
  { after: cursor = 0, signal, onConnect, onDisconnect }: StreamOptions,
): AsyncGenerator<LogEvent, void, undefined> {
  for (let failures = 0; ; failures++) {
    const startedAt = Date.now();
    let failure = new TwospeedError('The server closed the stream.');
    try {
      for await (const event of connect(endpoint, path, cursor, { signal, onConnect })) {
        if (signal?.aborted) return;
        cursor = event.cursor;
        failures = 0;
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof TwospeedError) || isFinal(error)) throw error;
      failure = error;
    }
    if (Date.now() - startedAt >= STEADY_AFTER_MS) failures = 0;
    const retryInMs = Math.max(backoffMs(failures), Math.min(failure.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS));
    onDisconnect?.(failure, retryInMs);
    await sleep(retryInMs, signal);
  }
}

/** Asking again would get the same answer: a wrong key, a wrong URL, or something that is no event stream. */
function isFinal({ status }: TwospeedError): boolean {
  return status !== null && status < 500 && status !== 408 && status !== 429;
}

async function* connect(
  endpoint: Endpoint,
  path: string,
  cursor: number,
  { signal, onConnect }: StreamOptions,
): AsyncGenerator<LogEvent, void, undefined> {
  const connection = new AbortController();
  const stopForwarding = forwardAbort(signal, connection);

  // Only time spent waiting for the server counts as silence, not time spent by the consumer.
  async function withSilenceTimeout<T>(waiting: Promise<T>): Promise<T> {
    const cancelTimer = after(MAX_SILENCE_MS, () =>
      connection.abort(new TwospeedError(`The server has sent nothing for ${MAX_SILENCE_MS} ms.`)),
    );
    try {
      return await waiting;
    } catch (error) {
      throw connectionFailure(endpoint.origin, error);
    } finally {
      cancelTimer();
    }
  }

  try {
    const request = { method: 'GET', path, query: { after: cursor }, headers: { accept: EVENT_STREAM } };
    const { body, headers, status } = await withSilenceTimeout(endpoint.open(request, connection.signal));
    if (!body || !headers.get('content-type')?.startsWith(EVENT_STREAM)) throw notAnEventStream(status);
    onConnect?.();
    const reader = (body as ReadableStream<Uint8Array>).getReader();
    const decoder = new TextDecoder();
    const parsed: string[] = [];
    const parser = createParser({
      maxBufferSize: MAX_EVENT_CHARS,
      onEvent: ({ data }) => parsed.push(data),
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded')
          throw new TwospeedError(`An event is longer than ${MAX_EVENT_CHARS} characters.`, { status });
      },
    });
    for (;;) {
      const chunk = await withSilenceTimeout(reader.read());
      if (chunk.done) return;
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      for (const data of parsed.splice(0)) yield toEvent(data);
    }
  } finally {
    stopForwarding();
    connection.abort();
  }
}

function toEvent(data: string): LogEvent {
  try {
    const event = JSON.parse(data) as LogEvent;
    if (Number.isSafeInteger(event.cursor)) return event;
  } catch {
    // It is reported below.
  }
  throw notAnEventStream(200);
}

function notAnEventStream(status: number): TwospeedError {
  return new TwospeedError('The answer is not a stream of twospeed events. Is the URL right?', { status });
}
