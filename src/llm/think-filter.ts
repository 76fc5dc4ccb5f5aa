import { FAMILIES, WRAPPERS } from './reasoning-markers';
import { TextPosition } from './text-position';

const MARKERS = [...new Set([...FAMILIES.flatMap(({ open, close }) => [open, close]), ...WRAPPERS])];
const LONGEST_MARKER_CHARS = Math.max(...MARKERS.map(({ length }) => length));
const MARKER_START = new RegExp(`[${[...new Set(MARKERS.map(([first]) => first))].join('')}]`, 'g');

/** How much of the text after a marker it takes to tell a mention from a use. */
const LOOKAHEAD_CHARS = 2;
const QUOTE = /^["'`“”„‘’«»‹›「」()*_|]/;
const WORD = /^[\p{L}\p{N}]/u;
const SENTENCE_GOES_ON = /^(?: \p{Ll}|[.,;:!?…)])/u;
const NEW_SENTENCE = /^ \p{Lu}/u;

/** `doubtful` opens a block that is given back as text if nothing closes it. */
type Role = 'text' | 'opens' | 'doubtful' | 'closes' | 'unopened' | 'wrapper';

interface Block {
  readonly open: string;
  readonly position: TextPosition;
  /** Kept only while the block is doubtful. */
  text: string | undefined;
}

/** Takes reasoning out of a stream of text, wherever the chunks split it. A marker that is only mentioned stays. */
export class ThinkFilter {
  private block: Block | undefined;
  private position = new TextPosition();
  /** Opening markers that were only mentioned, so that the closing one that pairs with each is too. */
  private readonly mentioned = new Set<string>();
  /** The end of the stream so far, while it could be a marker or its role is not known. */
  private held = '';
  private visible = '';

  /** @param onUnopened is told that all the text so far was reasoning, whose opening marker was in the prompt. */
  constructor(private readonly onUnopened?: () => void) {}

  /** Inside a block that has not been closed. */
  get thinking(): boolean {
    return this.block !== undefined;
  }

  /** The text that is now known to be visible. */
  push(chunk: string): string {
    return this.scan(this.held + chunk, false);
  }

  /** What was held back and turned out to be no reasoning. */
  end(): string {
    const visible = this.scan(this.held, true);
    const unclosed = this.block?.text;
    if (unclosed === undefined) return visible;
    this.block = undefined;
    return visible + unclosed;
  }

  private scan(text: string, ended: boolean): string {
    let at = 0;
    while (at < text.length) {
      MARKER_START.lastIndex = at;
      const start = MARKER_START.exec(text)?.index ?? text.length;
      this.take(text.slice(at, start));
      at = start;
      const ahead = text.slice(at, at + LONGEST_MARKER_CHARS).replace(/[A-Z]+/g, (s) => s.toLowerCase());
      const marker = MARKERS.find((candidate) => ahead.startsWith(candidate));
      if (marker === undefined) {
        if (!ended && MARKERS.some((candidate) => candidate.startsWith(ahead))) break;
        this.take(text.slice(at, ++at));
        continue;
      }
      const end = at + marker.length;
      const next = text.slice(end, end + LOOKAHEAD_CHARS);
      const role = this.roleOf(marker, ended || next.length === LOOKAHEAD_CHARS ? next : undefined);
      if (role === undefined) break;
      this.apply(role, marker, text.slice(at, end));
      at = end;
    }
    this.held = text.slice(at);
    const { visible } = this;
    this.visible = '';
    return visible;
  }

  /** Undefined when it depends on `next`, which has yet to come. */
  private roleOf(marker: string, next: string | undefined): Role | undefined {
    const { block, position } = this;
    if (block) {
      if (!FAMILIES.some(({ open, close }) => open === block.open && close === marker)) return 'text';
      const isMention = block.text === undefined ? isQuoted : isMentioned;
      return unless(isMention(block.position, next), 'closes');
    }
    if (position.inCode) return 'text';
    if (FAMILIES.some(({ open }) => open === marker))
      return next === undefined ? undefined : openingRole(position, next);
    if (FAMILIES.some(({ open, close }) => close === marker && this.mentioned.has(open))) return 'text';
    return unless(isMentioned(position, next), WRAPPERS.includes(marker) ? 'wrapper' : 'unopened');
  }

  private apply(role: Role, marker: string, written: string): void {
    if (role === 'text') {
      this.take(written);
      if (!this.block) this.noteMention(marker);
    } else if (role === 'opens' || role === 'doubtful') {
      const text = role === 'doubtful' ? written : undefined;
      this.block = { open: marker, position: new TextPosition(), text };
      this.block.position.add(written);
    } else if (role === 'closes') {
      this.block = undefined;
    } else if (role === 'unopened') {
      this.visible = '';
      this.position = new TextPosition();
      this.mentioned.clear();
      this.onUnopened?.();
    }
  }

  private noteMention(marker: string): void {
    for (const { open, close } of FAMILIES) {
      if (marker === open && !this.position.inCode) this.mentioned.add(open);
      if (marker === close) this.mentioned.delete(open);
    }
  }

  private take(text: string): void {
    const { block } = this;
    (block?.position ?? this.position).add(text);
    if (!block) this.visible += text;
    else if (block.text !== undefined) block.text += text;
  }
}

function unless(isMention: boolean | undefined, role: Role): Role | undefined {
  if (isMention === undefined) return undefined;
  return isMention ? 'text' : role;
}

function openingRole(position: TextPosition, next: string): Role {
  if (position.atStart) return SENTENCE_GOES_ON.test(next) ? 'doubtful' : 'opens';
  if (QUOTE.test(position.last)) return 'text';
  if (WORD.test(next)) return 'opens';
  return position.betweenSentences ? 'doubtful' : 'text';
}

function isQuoted({ last }: TextPosition, next: string | undefined): boolean | undefined {
  if (!QUOTE.test(last)) return false;
  return next === undefined ? undefined : QUOTE.test(next);
}

/** Quoted, or standing as a word in a sentence. */
function isMentioned(position: TextPosition, next: string | undefined): boolean | undefined {
  if (position.last !== ' ' || position.betweenSentences) return isQuoted(position, next);
  return next === undefined ? undefined : !WORD.test(next) && !NEW_SENTENCE.test(next);
}
