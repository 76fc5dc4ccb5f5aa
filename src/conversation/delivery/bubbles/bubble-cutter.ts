import { BubbleLimit } from './bubble-limit';
import { type CutOptions, Paragraph } from './paragraph';
import { speakable } from './speakable';
import { TableSplitter } from './table-splitter';

/** How much of a line's start is held back to learn its kind, and how much of a line is kept to find a fence. */
const MAX_HELD_UNITS = 64;
const MAX_LINE_UNITS = 1000;

/** The start of a line that could still become a blank line, a list item or a fence. */
const UNDECIDED = /^\s*(?:[-*+•]|\d{1,3}[.)]?|`{1,2}|~{1,2})?$/;
const LIST_ITEM = /^\s*(?:[-*+•][ \t]|\d{1,3}(?:[.)][ \t]|、))/;
const TABLE_ROW = /^\s*\|/;
const INDENTED = /^(?: {2}|\t)/;
const STARTS_FENCE = /^\s*(?:```|~~~)/;
/** Models also open a fence at the end of a sentence, and close one at the end of the code. */
const OPENS_FENCE = /^\s*(`{3,})[^`]*$|^\s*(~{3,})[^~]*$|^[^`]*(`{3,})\w*\s*$/;
/** The first half of a CRLF or of a surrogate pair. */
const HALF = /[\r\ud800-\udbff]$/;

/**
 * Cuts a stream of text into bubbles: trimmed, never empty, and each given as soon as it is certain.
 * Only the end of a very long reply waits, for `BubbleLimit`.
 * Every decision is taken one code point at a time, so how the stream was chunked cannot matter.
 */
export class BubbleCutter {
  private readonly limit: BubbleLimit;
  private readonly paragraph: Paragraph;
  private readonly tables: TableSplitter;
  /** Cuts speech once more, when its markup has gone. */
  private readonly sentences: Paragraph | undefined;
  private half = '';
  private line = '';
  /** `undefined` while the start of the line is held back. Nothing is cut inside a `block`. */
  private kind: 'prose' | 'block' | undefined;
  /** The marker that will close the open fence. */
  private fence: string | undefined;
  /** After a `gap` of blank lines, the next line shows whether the list goes on. */
  private list: 'none' | 'open' | 'gap' = 'none';
  private inTable = false;

  constructor(options: CutOptions) {
    this.limit = new BubbleLimit(options.maxChars);
    this.paragraph = new Paragraph(options, (piece, gap) => this.emit(piece, gap));
    this.tables = new TableSplitter(options.maxChars);
    if (options.spoken) this.sentences = new Paragraph(options, (text) => this.limit.add(text, ' '));
  }

  /** The bubbles that this chunk completes. */
  push(chunk: string): string[] {
    const text = this.half + chunk;
    this.half = HALF.test(text.slice(-1)) ? text.slice(-1) : '';
    this.read(text.slice(0, text.length - this.half.length));
    return this.limit.take();
  }

  /** The remaining bubbles. */
  end(): string[] {
    this.read(`${this.half}\n`);
    this.paragraph.end();
    this.half = '';
    this.fence = undefined;
    this.list = 'none';
    return this.limit.end();
  }

  private emit(piece: string, gapBefore: string): void {
    for (const [index, part] of this.tables.split(piece, gapBefore).entries()) {
      if (!this.sentences) this.limit.add(part, index === 0 ? gapBefore : '\n\n');
      else {
        for (const line of speakable(part)) {
          this.sentences.add(line, true);
          this.sentences.end();
        }
      }
    }
  }

  private read(text: string): void {
    for (const [index, part] of text.split(/\r\n?|\n/).entries()) {
      if (index > 0) this.endLine();
      if (this.kind) this.extendLine(part);
      else for (const point of part) this.extendLine(point);
    }
  }

  /** One code point at a time, until the line's kind is known. */
  private extendLine(text: string): void {
    if (this.kind) {
      this.line += text.slice(0, MAX_LINE_UNITS - this.line.length);
      this.paragraph.add(text, this.kind === 'prose');
    } else if (this.line.length < MAX_HELD_UNITS || text.trim() !== '') {
      this.line += text;
      if (this.fence || !UNDECIDED.test(this.line)) this.startLine();
    }
  }

  private startLine(): void {
    if (!this.fence) {
      const item = LIST_ITEM.test(this.line);
      if (this.list === 'gap' && !item && !INDENTED.test(this.line)) {
        this.paragraph.end();
        this.list = 'none';
      } else if (item || this.list === 'gap') this.list = 'open';
    }
    const wasInTable = this.inTable;
    this.inTable = !this.fence && this.list === 'none' && TABLE_ROW.test(this.line);
    if (wasInTable && !this.inTable) this.paragraph.endLine();
    const whole = this.fence || this.inTable || this.list === 'open' || STARTS_FENCE.test(this.line);
    this.kind = whole ? 'block' : 'prose';
    this.paragraph.add(this.line, this.kind === 'prose');
  }

  private endLine(): void {
    const line = this.line.trimEnd();
    if (line !== '' && !this.kind) this.startLine();
    this.line = '';
    this.kind = undefined;
    this.paragraph.add('\n', false);

    if (this.fence) this.fence = line.endsWith(this.fence) ? undefined : this.fence;
    else if (line !== '') this.fence = OPENS_FENCE.exec(line)?.slice(1).find(Boolean);
    else if (this.list === 'none') this.paragraph.end();
    else this.list = 'gap';

    if (!this.fence && this.list === 'none' && !this.inTable) this.paragraph.endLine();
  }
}

export function cutBubbles(text: string, options: CutOptions): string[] {
  const cutter = new BubbleCutter(options);
  return [...cutter.push(text), ...cutter.end()];
}
