/** A longer run of punctuation is passed on as text. */
const MAX_HELD_CHARS = 200;

/** The spaces and punctuation that a model may put around a marker. An emoji has meaning, so it counts as text. */
const WRAPPING = String.raw`[\s\p{P}\p{Sm}\p{Cf}\x60^]`;
const ONLY_WRAPPING = new RegExp(`^${WRAPPING}*$`, 'u');
/** The language of a code fence is the one word that can be part of the wrapping. */
const FENCE = /^\s*```[a-z]*/;
const CLOSES = /[.,;:!?…。\\\p{Pe}\p{Pf}]/u;
const HIGH_SURROGATE = /[\ud800-\udbff]$/;
const PARTS = new RegExp(
  String.raw`^(?<before>${WRAPPING}*)(?<word>\p{L}*)(?<after>[\s*_\x60"'\\.]*)(?<close>\])?$`,
  'u',
);

/**
 * Takes a marker such as `[[word]]` out of streamed text: in any case, in one pair of brackets or two, and with
 * the punctuation that wraps it. It holds back only what could still turn out to be that.
 */
export class MarkerFilter {
  private readonly word: string;
  private found = false;
  private spoken = false;
  private surrogate = '';
  private held = '';
  /** The last character that was passed on. */
  private last = '\n';
  /** The wrapping before the last marker. It is '' after a space, and undefined after real text. */
  private wrapping: string | undefined;

  constructor(marker: string) {
    this.word = marker.replace(/\P{L}/gu, '').toLowerCase();
  }

  /** The marker came, and nothing else that is worth a bubble. */
  get silent(): boolean {
    return this.found && !this.spoken;
  }

  push(chunk: string): string {
    const text = this.surrogate + chunk;
    this.surrogate = HIGH_SURROGATE.test(text.slice(-1)) ? text.slice(-1) : '';
    let passed = '';
    for (const char of text.slice(0, text.length - this.surrogate.length)) passed += this.read(char);
    return passed;
  }

  end(): string {
    const marker = this.partsOf(this.held);
    if (marker?.word === this.word && (marker.close || marker.double)) this.drop(marker.before);
    if (this.wrapping !== undefined && ONLY_WRAPPING.test(this.held)) this.held = '';
    return this.release() + this.surrogate;
  }

  private read(char: string): string {
    // A marker in single brackets is dropped only now, because a following "(" would make it a Markdown link.
    const single = this.partsOf(this.held);
    if (single?.close && char !== '(') this.drop(single.before);
    if (this.held === '' && this.closesWrapping(char)) return '';

    const marker = this.partsOf(this.held + char);
    if (!marker && char === '[' && !this.couldWrap(this.held + char)) return this.release(char);
    this.held += char;
    if (marker?.close && marker.double) this.drop(marker.before);
    return this.held.length <= MAX_HELD_CHARS && (marker || this.couldWrap(this.held)) ? '' : this.release();
  }

  private closesWrapping(char: string): boolean {
    return !!this.wrapping && char !== '[' && (CLOSES.test(char) || this.wrapping.includes(char));
  }

  /** The parts of a text that is a marker, or the start of one as far as its first bracket or further. */
  private partsOf(text: string): Marker | undefined {
    if (!text.includes('[')) return undefined;
    const { before = '', word = '', after, close } = PARTS.exec(text.replace(FENCE, ''))?.groups ?? {};
    const brackets = before.slice(before.lastIndexOf(']') + 1).split('[').length - 1;
    const lower = word.toLowerCase();
    if (brackets === 0 || !(after || close ? lower === this.word : this.word.startsWith(lower)))
      return undefined;
    // As in `levels[silence]`.
    if (brackets === 1 && word && text.startsWith('[') && /[\p{L}\p{N}]/u.test(this.last)) return undefined;
    return { before, word: lower, close: close !== undefined, double: brackets > 1 };
  }

  /** Punctuation that belongs to real text is passed on at once, so that no bubble waits for it. */
  private couldWrap(text: string): boolean {
    if (!this.spoken) return ONLY_WRAPPING.test(text.replace(FENCE, ''));
    if (!ONLY_WRAPPING.test(text)) return false;
    if (this.wrapping !== undefined) return text.trim() !== '';
    if (this.last === '\n') return /^\S[^\n]*$/.test(text);
    return this.last.trim() === '' && !/\s/.test(text);
  }

  private drop(before: string): void {
    this.found = true;
    this.wrapping = before.replace(/\s/g, '');
    this.held = '';
  }

  private release(next = ''): string {
    const text = this.silent ? this.held.trimStart() : this.held;
    this.held = next;
    this.last = text.at(-1) ?? this.last;
    if (text.trim() !== '') {
      this.spoken = true;
      this.wrapping = undefined;
    } else if (this.wrapping !== undefined) this.wrapping = '';
    return text;
  }
}

interface Marker {
  readonly before: string;
  readonly word: string;
  readonly close: boolean;
  readonly double: boolean;
}
