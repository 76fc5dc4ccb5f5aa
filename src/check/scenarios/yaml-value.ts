import {
  type Document,
  LineCounter,
  type Node,
  type YAMLError,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
} from 'yaml';
import { causeOf } from '../../runtime/log';

/** An alias is read again at each use, so a small file could otherwise expand without bound. */
const MAX_VALUES_READ = 200_000;
const QUOTE_IT = 'Put text in "quotes" if it has ": " in it, or starts with a sign or a quotation mark';
const HINTS: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: `${QUOTE_IT}; and check the indentation`,
  BAD_SCALAR_START: QUOTE_IT,
  UNEXPECTED_TOKEN: `${QUOTE_IT}; and check the indentation`,
  TAG_RESOLVE_FAILED: QUOTE_IT,
  BAD_DQ_ESCAPE: "Put text that has a backslash in 'single quotes'",
};
/** Characters that get into a file when its text is copied from a web page or a chat. */
const PASTED: readonly (readonly [RegExp, string])[] = [
  [/^```/, 'Remove the lines of backticks'],
  [/\u00a0/, 'The line has a no-break space: type a plain one'],
];
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** A fault in a file, which its author can put right. */
export class FileProblem extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

interface Source {
  readonly document: Document;
  readonly lines: LineCounter;
  valuesRead: number;
}

/** A value in a YAML file, which knows its line. Each method throws a `FileProblem` if it has another shape. */
export class YamlValue {
  readonly line: number;
  private readonly node: Node | undefined;

  /** @param name what to call it in a message. */
  private constructor(
    private readonly source: Source,
    node: unknown,
    private readonly name: string,
    place: unknown = node,
  ) {
    this.line = source.lines.linePos((isNode(place) && place.range?.[0]) || 0).line;
    if (++source.valuesRead > MAX_VALUES_READ) this.fail('the file stands for too many values');
    this.node = isAlias(node) ? node.resolve(source.document) : isNode(node) ? node : undefined;
    if (isAlias(node) && !this.node) this.fail(`no anchor is called &${node.source}. ${QUOTE_IT}`);
  }

  static parse(text: string): YamlValue {
    const lines = new LineCounter();
    const source = text.replace(/\r\n?/g, '\n');
    const document = parseDocument(source, { lineCounter: lines, prettyErrors: false });
    const [error] = [...document.errors, ...document.warnings];
    if (!error) return new YamlValue({ document, lines, valuesRead: 0 }, document.contents, 'the file');
    const cause = error.code === 'MULTIPLE_DOCS' ? 'a second "---" starts another document' : error.message;
    const { line } = lines.linePos(error.pos[0]);
    const typed = source.split('\n')[line - 1] ?? '';
    const hint = PASTED.find(([sign]) => sign.test(typed))?.[1] ?? HINTS[error.code];
    throw new FileProblem([cause, hint].filter(Boolean).join('. '), line);
  }

  get isMapping(): boolean {
    return isMap(this.node);
  }

  /** The word `null` or `~`, as opposed to a value that was forgotten. */
  get isNull(): boolean {
    return isScalar(this.node) && this.node.value === null && this.node.source !== '';
  }

  fail(cause: string): never {
    throw new FileProblem(cause, this.line);
  }

  /** As it was typed: `007` and `1.50` keep their zeros. */
  text(): string {
    const { node, name } = this;
    if (node && !isScalar(node)) this.fail(`${name} must be text. ${QUOTE_IT}`);
    if (!node?.source?.trim()) this.fail(`${name} is empty`);
    if (node.type === 'PLAIN' && /^\S/.test(node.comment ?? ''))
      this.fail(
        `" #" starts a comment, which cuts ${name} short. Put the text in "quotes", or a space after the #`,
      );
    return node.source;
  }

  oneOf<Choice extends string>(choices: readonly Choice[]): Choice {
    const text = this.text().toLowerCase();
    return (
      choices.find((choice) => choice === text) ??
      this.fail(`${this.name} must be one of ${choices.join(', ')}`)
    );
  }

  boolean(): boolean {
    return BOOLEANS.get(this.text().toLowerCase()) ?? this.fail(`${this.name} must be true or false`);
  }

  /** A lone value counts as a list of one. */
  items(): YamlValue[] {
    const { node, source, name } = this;
    return isSeq(node) ? node.items.map((item) => new YamlValue(source, item, `an item of ${name}`)) : [this];
  }

  someItems(): YamlValue[] {
    const items = this.items();
    return items.length > 0 ? items : this.fail(`${this.name} is empty`);
  }

  entries(): [key: string, value: YamlValue][] {
    const { node, source, name } = this;
    if (!isMap(node)) this.fail(`${name} must hold "name: value" lines`);
    return node.items.map(({ key, value }) => {
      const text = new YamlValue(source, key, `a name in ${name}`).text();
      return [text, new YamlValue(source, value, JSON.stringify(text), key)];
    });
  }

  fields<Needed extends string, Optional extends string>(
    needed: readonly Needed[],
    optional: readonly Optional[],
  ): Record<Needed, YamlValue> & Partial<Record<Optional, YamlValue>> {
    const known: string[] = [...needed, ...optional];
    if (!this.isMapping)
      this.fail(`${this.name} must have ${needed.map((key) => `"${key}:"`).join(' and ')}`);
    const fields = new Map(this.entries());
    for (const [key, value] of fields) {
      if (!known.includes(key)) value.fail(`${value.name} is not known here. Use ${known.join(', ')}`);
    }
    for (const key of needed) if (!fields.has(key)) this.fail(`${this.name} has no "${key}"`);
    return Object.fromEntries(fields) as Record<Needed | Optional, YamlValue>;
  }

  /** As plain data, with YAML's own types. */
  data(): unknown {
    try {
      return JSON.parse(JSON.stringify(this.node?.toJS(this.source.document) ?? null));
    } catch (error) {
      return this.fail(`${this.name} is not plain data: ${causeOf(error)}`);
    }
  }
}
