/** A set of phrases, as written in a language pack: `(forget|drop) [all of] <thing>`. */
export type Pattern =
  | { readonly kind: 'word'; readonly text: string }
  | { readonly kind: 'sequence'; readonly parts: readonly Pattern[] }
  | { readonly kind: 'choice'; readonly options: readonly Pattern[] };

export class PatternError extends Error {}

/** Also stops a term that refers to itself. */
const MAX_NESTING_LEVELS = 12;
const NOTHING: Pattern = { kind: 'sequence', parts: [] };
const TOKEN = /<[^<>\s]*>|[()[\]|<>]|[^()[\]|<>\s]+/g;
const WORD = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

export type Terms = ReadonlyMap<string, string>;

/** @throws PatternError, with a message that completes "the entry …". */
export function parsePattern(text: string, terms: Terms): Pattern {
  const pattern = parseText(text, terms, 0);
  if (canBeEmpty(pattern)) throw new PatternError('needs a word that is not optional');
  return pattern;
}

function parseText(text: string, terms: Terms, level: number): Pattern {
  return parseChoice((text.match(TOKEN) ?? []).reverse(), undefined, terms, level);
}

/** Takes tokens from the end of `rest`, up to and including `closer`. */
function parseChoice(rest: string[], closer: string | undefined, terms: Terms, level: number): Pattern {
  if (level > MAX_NESTING_LEVELS) throw new PatternError('nests too deeply, or has a term that uses itself');
  const options: Pattern[] = [];
  let parts: Pattern[] = [];
  for (;;) {
    const token = rest.pop();
    if (token === '|' || token === closer) {
      if (parts.length === 0) throw new PatternError('has an empty choice');
      options.push({ kind: 'sequence', parts });
      if (token === closer) return { kind: 'choice', options };
      parts = [];
    } else if (token === undefined) {
      throw new PatternError(`lacks a closing "${closer ?? ''}"`);
    } else {
      parts.push(parsePart(token, rest, terms, level + 1));
    }
  }
}

function parsePart(token: string, rest: string[], terms: Terms, level: number): Pattern {
  if (token === '(') return parseChoice(rest, ')', terms, level);
  if (token === '[') return { kind: 'choice', options: [parseChoice(rest, ']', terms, level), NOTHING] };
  if (/^<.+>$/.test(token)) {
    const term = terms.get(token.slice(1, -1));
    if (term === undefined) throw new PatternError(`uses ${token}, which is not in "terms"`);
    return parseText(term, terms, level);
  }
  if (!WORD.test(token)) throw new PatternError(`has a stray "${token}"`);
  return { kind: 'word', text: token };
}

function canBeEmpty(pattern: Pattern): boolean {
  switch (pattern.kind) {
    case 'word':
      return false;
    case 'sequence':
      return pattern.parts.every(canBeEmpty);
    case 'choice':
      return pattern.options.some(canBeEmpty);
  }
}
