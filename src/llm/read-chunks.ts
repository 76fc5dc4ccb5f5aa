import { createParser } from 'eventsource-parser';
import { APIError } from 'openai';
import { objectOf } from './json';
import { readBody } from './lean-fetch';

const MAX_STREAM_CHARS = 64 * 1_048_576;
/** Room for the longest reply in one event, with every character escaped. */
const MAX_EVENT_CHARS = 2 * 1_048_576;

/** @returns whether to read on. */
export type ChunkReader = (chunk: unknown) => boolean;

/** Its message is our own, and safe to log. Another try would get the same. */
export class EventTooLongError extends Error {
  override readonly name = 'EventTooLongError';

  constructor() {
    super(`The model server sent over ${MAX_EVENT_CHARS} characters with no end of an event.`);
  }
}

/**
 * Reads a Chat Completions stream to its end. The SDK's own reader passes each token through three async generators,
 * which with thousands of open streams takes more CPU than the server has.
 */
export async function readChunks(response: Response, onChunk: ChunkReader): Promise<void> {
  let state: 'reading' | 'done' | 'stopped' = 'reading';
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw new EventTooLongError();
    },
    onEvent({ data }) {
      if (data.length > MAX_EVENT_CHARS) throw new EventTooLongError();
      if (state !== 'reading') return;
      if (data.startsWith('[DONE]')) state = 'done';
      else if (!onChunk(parse(data, response.headers))) state = 'stopped';
    },
  });
  await readBody(response, MAX_STREAM_CHARS, (text) => {
    parser.feed(text);
    return state === 'stopped' ? 'hang_up' : undefined;
  });
  // The parser holds a last carriage return back, in case a line feed follows.
  parser.feed('\n');
}

function parse(data: string, headers: Headers): unknown {
  const chunk: unknown = JSON.parse(data);
  const { error } = objectOf(chunk);
  if (error) throw new APIError(undefined, error, undefined, headers);
  return chunk;
}
