const REGULAR_EXPRESSION = /^\/(.+)\/i?$/s;
/** Scripts with no letter case are mostly written with no spaces, so only cased letters and digits need a word boundary. */
const WORD_EDGES = [String.raw`\p{LC}`, String.raw`\p{Nd}`];

function plain(text: string): string {
  return text.normalize('NFKC').replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
}

/** Something to look for in a text, in any letter case: whole words, or a `/regular expression/`. */
export class Phrase {
  private readonly pattern: RegExp;
  private readonly literal: boolean;

  /** @throws SyntaxError for a bad regular expression. */
  constructor(private readonly source: string) {
    const text = plain(source).trim();
    const expression = REGULAR_EXPRESSION.exec(text)?.[1];
    this.literal = expression === undefined;
    this.pattern = expression === undefined ? wholeWords(text) : new RegExp(expression, 'i');
  }

  /** The part of `text` that matches. */
  findIn(text: string): string | undefined {
    return this.pattern.exec(plain(text))?.[0];
  }

  /** A number or a boolean must be the whole phrase: 20 is not in 20.5 or -20. Other data is searched as JSON. */
  matches(value: unknown): boolean {
    if (this.literal && typeof value === 'number') return Number(this.source) === value;
    return this.findIn(typeof value === 'string' ? value : JSON.stringify(value)) !== undefined;
  }

  toString(): string {
    return this.literal ? JSON.stringify(this.source) : this.source;
  }
}

function wholeWords(text: string): RegExp {
  const words = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
  const before = WORD_EDGES.find((edge) => new RegExp(`^${edge}`, 'u').test(text));
  const after = WORD_EDGES.find((edge) => new RegExp(`${edge}$`, 'u').test(text));
  return new RegExp(`${before ? `(?<!${before})` : ''}${words}${after ? `(?!${after})` : ''}`, 'iu');
}
