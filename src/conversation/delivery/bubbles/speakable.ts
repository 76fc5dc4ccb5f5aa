import MarkdownIt from 'markdown-it';

type Token = ReturnType<MarkdownIt['parse']>[number];

const MARKDOWN = new MarkdownIt().disable(['code', 'reference']);
const NUMBERED = /^[ \t]*\d+(?=[.)](?:\s|$))/gm;

/** What the parser leaves: markup that a cut has split, tags, and things that no voice can read. */
const LEFTOVERS: readonly (readonly [RegExp, string])[] = [
  [/\]\([^\s)]{0,2000}\)|^\[[ x]\]|[\]`]|~~/g, ''],
  [/\[|(?<=\p{P})(?<![*_])\*\*(?=\p{L})|(?<=\p{L})\*\*(?=[\p{Ps}\p{Pi}])/gu, ' '],
  [/ \| /g, ', '],
  [/(?<=^|[\s(])[*_]{1,3}(?=[^\s.,?!])|(?<=\S)[*_]{1,3}(?=$|[\s.,;:!?)])/g, ''],
  [/<br\s?\/?>/gi, ' '],
  [/<\/?[a-z]\w{0,20}(?: \w{1,20}=[^<>]{0,200})?\s?\/?>/gi, ''],
  [/https?:\/\/(?:www\.)?([\w.-]{0,250}\w)(?:[!-~]{0,2000}[\w/=])?/gi, '$1'],
  [/\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\ufe0f|\u200d|[\u{e0020}-\u{e007f}])*/gu, ' '],
  [/\p{Regional_Indicator}|\ufe0f?\u20e3/gu, ''],
  [/\s+/g, ' '],
  [/ (?=[.,])(?!.\d)/g, ''],
];

/** What a voice should say for a piece of Markdown: a line for each paragraph, heading, list item or table row. */
export function speakable(markdown: string): string[] {
  let source = markdown.replace(/^([ \t]*)•/gm, '$1-').replace(/(?<=\d)\*(?=\d)/g, '\\*');
  // A number with no list around it is an answer, a date or a rank: "42.", "3. Oktober".
  if (source.match(NUMBERED)?.length === 1) source = source.replace(NUMBERED, '$&\\');
  const tokens = MARKDOWN.parse(source, {});
  const lines: string[] = [];
  let [headers, cells]: [string[], string[]] = [[], []];
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'fence') lines.push(...token.content.split('\n').map(clean));
    if (token.type === 'table_open') headers = [];
    if (token.type === 'tr_close') {
      lines.push(asSentence(cells.filter(Boolean).join(', ')));
      cells = [];
    }
    if (token.type !== 'inline') continue;
    const [text, parent, outer] = [clean(textOf(token)), tokens[index - 1], tokens[index - 2]];
    if (parent?.type === 'th_open') headers.push(text);
    else if (parent?.type === 'td_open') cells.push(labelled(headers[cells.length], text));
    else if (parent?.type === 'heading_open' || outer?.type === 'list_item_open')
      lines.push(asSentence(text));
    else lines.push(text);
  }
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** The same as one text, with a pause between its lines. */
export function speakableText(markdown: string): string {
  const lines = speakable(markdown);
  return [...lines.slice(0, -1).map(asSentence), ...lines.slice(-1)].join(' ');
}

function textOf({ type, content, children }: Token): string {
  if (children) return children.map(textOf).join('');
  return type.endsWith('break') ? ' ' : content;
}

function clean(text: string): string {
  return LEFTOVERS.reduce((rest, [pattern, instead]) => rest.replace(pattern, instead), text).trim();
}

function labelled(header: string | undefined, cell: string): string {
  return header && cell ? `${header}: ${cell}` : cell;
}

/** With a full stop, a voice pauses after it. */
function asSentence(text: string): string {
  return /[\p{Sentence_Terminal}:;,…][\p{Pe}\p{Pf}"']*$/u.test(text) ? text : `${text}.`;
}
