import en from './languages/en.sentences.json';

export type SentenceKey = keyof typeof en;
/** A text with `{placeholders}`, or one for each plural form of `{count}`. */
export type Template = string | (Readonly<Partial<Record<Intl.LDMLPluralRule, string>>> & { other: string });
export type Values = Readonly<Record<string, string | number>>;
/** For code that knows what to say, but not in which language. */
export type Wording = (sentences: Sentences) => string;

/** A pack's fixed sentences. It has every key: English stands in for those that its files leave out. */
export interface SentenceTable {
  /** For plurals, lists and dates. */
  readonly locale: string;
  readonly templates: Readonly<Record<SentenceKey, Template>>;
}

export const PLACEHOLDER = /\{(\w+)\}/g;

/** All the fixed words that one person can be shown. */
export class Sentences {
  readonly locale: string;

  /** @param language the person's BCP 47 tag, which may have no table of its own. */
  constructor(
    private readonly table: SentenceTable,
    readonly language: string,
  ) {
    // Day before month, and no comma before "and".
    this.locale = /^en\b/.test(table.locale) ? 'en-GB' : table.locale;
  }

  /** Fills the placeholders in one pass, so that a value is never read as a template. */
  say(key: SentenceKey, values: Values = {}): string {
    const template = this.table.templates[key];
    const text =
      typeof template === 'string'
        ? template
        : (template[new Intl.PluralRules(this.locale).select(Number(values.count))] ?? template.other);
    return text.replace(PLACEHOLDER, (placeholder, name: string) => String(values[name] ?? placeholder));
  }

  quote(text: string): string {
    return this.say('quoted', { text });
  }

  /** "a, b and c". */
  list(parts: readonly string[]): string {
    return new Intl.ListFormat(this.locale).format(parts);
  }

  /** "a or b or c". There must be at least one. */
  either(choices: readonly string[]): string {
    return choices.reduce((first, second) => this.say('either', { first, second }));
  }
}

/** The shipped English, for text that only a model or a program reads. */
export const ENGLISH = new Sentences({ locale: 'en', templates: en }, 'en');
