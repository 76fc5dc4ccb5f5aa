const FENCE_CHARS = 3;
const SENTENCE_END = /[.!?…。！？]/;

/** Follows streamed Markdown, to say what kind of place its end is. */
export class TextPosition {
  /** The last character, or nothing. */
  last = '';
  /** The last character that is not white space, or nothing. */
  private lastMark = '';
  private lineIsBlank = true;
  /** The backticks or tildes that the text ends in. */
  private run = '';
  /** The run that opened the code that is still open. */
  private opener = '';

  get atStart(): boolean {
    return this.lastMark === '';
  }

  /** At the start of a line, or after the end of a sentence. */
  get betweenSentences(): boolean {
    return this.lineIsBlank || SENTENCE_END.test(this.lastMark);
  }

  get inCode(): boolean {
    return this.openerAfterRun() !== '';
  }

  add(text: string): void {
    for (const char of text) {
      if (char !== this.last && this.run !== '') {
        this.opener = this.openerAfterRun();
        this.run = '';
      }
      if (char === '`' || char === '~') this.run += char;
      if (char === '\n') {
        this.lineIsBlank = true;
        // So that a stray backtick cannot turn the rest of the text into code.
        if (this.opener.length < FENCE_CHARS) this.opener = '';
      } else if (char.trim() !== '') {
        this.lineIsBlank = false;
        this.lastMark = char;
      }
      this.last = char;
    }
  }

  private openerAfterRun(): string {
    const { opener, run } = this;
    if (opener === '') return run.length >= FENCE_CHARS || run.startsWith('`') ? run : '';
    return (opener.length >= FENCE_CHARS ? run.startsWith(opener) : run === opener) ? '' : opener;
  }
}
