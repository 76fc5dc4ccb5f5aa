import { TwospeedError } from './error';

/** Above the largest event that a server can be set to accept. */
const MAX_EVENT_CHARS = 32 * 1024 * 1024;

/** Cuts a stream of server-sent events into their data. The result is the same however it was chunked. */
export class SseParser {
  private readonly decoder = new TextDecoder();
  private line = '';
  private data = '';

  constructor(private readonly maxEventChars = MAX_EVENT_CHARS) {}

  /** @returns the data of each event that this chunk completes. */
  push(chunk: Uint8Array): string[] {
    const events: string[] = [];
    const pieces = this.decoder.decode(chunk, { stream: true }).split('\n');
    for (const [index, piece] of pieces.entries()) {
      this.line += piece;
      if (this.line.length + this.data.length > this.maxEventChars) {
        throw new TwospeedError(`An event is longer than ${this.maxEventChars} characters.`, { status: 200 });
      }
      if (index === pieces.length - 1) break;
      const line = this.line.replace(/\r$/, '');
      this.line = '';
      if (line.startsWith('data:')) this.data += `${line.replace(/^data: ?/, '')}\n`;
      if (line !== '' || this.data === '') continue;
      events.push(this.data.slice(0, -1));
      this.data = '';
    }
    return events;
  }
}
