import { characterStart, countCharacters } from './characters';
import { sentenceStarts } from './sentence-starts';

export interface CutOptions {
  /** A longer paragraph is cut at sentence ends. A single longer sentence, list or fence stays whole. */
  readonly maxChars: number;
  /** One bubble a sentence, with no markup. */
  readonly spoken?: boolean;
  /** A BCP 47 tag. It says which full stops end no sentence. */
  readonly language?: string;
}

/** Edge agents refuse a longer text. */
export const MAX_BUBBLE_UNITS = 5000;

/** Whether a full stop ends a sentence depends on the next letter. This is the longest wait for one. */
const MAX_LOOKAHEAD_UNITS = 64;

const LETTER = /\p{L}/u;
const STOP = /\p{Sentence_Terminal}/u;

/** The part of a paragraph that is not yet in a bubble. It packs whole sentences, as many as fit. */
export class Paragraph {
  private text = '';
  /** The last offset at which a cut is allowed and what is before it fits; 0 for none. */
  private cut = 0;
  /** The text is known to fit up to this offset, which saves counting it again. */
  private fitsUpTo = 0;
  /** How much of the end of the text may hold a sentence end that is not yet decided. */
  private undecidedUnits = 0;
  /** The white space that was cut away before the text. */
  private gap = '';

  constructor(
    private readonly options: CutOptions,
    private readonly emit: (bubble: string, gapBefore: string) => void,
  ) {}

  /** Sentence ends are looked for only in prose. */
  add(text: string, prose: boolean): void {
    const fits = this.text.length + text.length <= Math.min(this.options.maxChars, MAX_BUBBLE_UNITS);
    // In one piece if it cannot lead to a cut: a string that grows a character at a time takes 32 bytes for each.
    if (fits && this.text !== '' && this.undecidedUnits === 0 && !STOP.test(text)) this.text += text;
    else for (const point of text) this.addPoint(point, prose);
  }

  private addPoint(point: string, prose: boolean): void {
    if (this.text === '' && point.trim() === '') return;
    this.text += point;
    if (this.undecidedUnits > 0 || (prose && STOP.test(point))) this.undecidedUnits += point.length;
    const full = this.text.length > MAX_BUBBLE_UNITS;
    if (
      this.undecidedUnits > 0 &&
      (full || this.undecidedUnits > MAX_LOOKAHEAD_UNITS || LETTER.test(point))
    ) {
      this.decide();
    }
    if (this.cut > 0 && this.undecidedUnits === 0 && !this.fits(this.text.length)) this.release(this.cut);
    while (this.text.length > MAX_BUBBLE_UNITS) this.release(this.cut || forcedCut(this.text));
  }

  /** Allows a cut after what has been added. */
  endLine(): void {
    this.decide();
    this.allowCut(0);
  }

  end(): void {
    this.endLine();
    this.release(this.text.length);
    this.gap = '\n\n';
  }

  private decide(): void {
    if (this.undecidedUnits === 0) return;
    const { text } = this;
    const starts = sentenceStarts(text, text.length - this.undecidedUnits, this.options.language);
    this.undecidedUnits = 0;
    for (const start of starts) this.allowCut(text.length - start);
  }

  /** The place is counted from the end, since releasing a bubble moves the start. */
  private allowCut(unitsFromEnd: number): void {
    if (this.cut > 0 && !this.fits(this.text.length - unitsFromEnd)) this.release(this.cut);
    this.cut = Math.max(0, this.text.length - unitsFromEnd);
    if (this.options.spoken || !this.fits(this.cut)) this.release(this.cut);
  }

  private fits(offset: number): boolean {
    if (offset <= Math.max(this.fitsUpTo, this.options.maxChars)) return true;
    const head = this.text.slice(0, offset).trimEnd();
    if (head.length <= this.fitsUpTo) return true;
    const room = this.options.maxChars - countCharacters(head, this.options.maxChars);
    if (room < 0 || head.length > MAX_BUBBLE_UNITS) return false;
    this.fitsUpTo = Math.min(head.length + room, MAX_BUBBLE_UNITS);
    return true;
  }

  private release(offset: number): void {
    const bubble = this.text.slice(0, offset).trimEnd();
    const rest = this.text.slice(offset).trimStart();
    const gap = this.text.slice(bubble.length, this.text.length - rest.length);
    this.text = rest;
    this.cut = 0;
    this.fitsUpTo = 0;
    if (bubble === '') return;
    this.emit(bubble, this.gap);
    this.gap = gap.includes('\n') ? '\n' : gap.slice(0, 1);
  }
}

/** The least harmful place within the hard limit: a late line end, else a space, else between characters. */
function forcedCut(text: string): number {
  const lineEnd = text.lastIndexOf('\n', MAX_BUBBLE_UNITS);
  if (lineEnd > MAX_BUBBLE_UNITS / 2) return lineEnd;
  const space = Math.max(lineEnd, text.lastIndexOf(' ', MAX_BUBBLE_UNITS));
  return space > 0 ? space : characterStart(text, 0, MAX_BUBBLE_UNITS);
}
