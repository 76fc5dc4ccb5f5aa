import { isFalseEnd } from './false-ends';

const SENTENCES = new Intl.Segmenter('und', { granularity: 'sentence' });

/** How much of the text before a full stop is looked at: enough for the longest abbreviation. */
const CONTEXT_UNITS = 16;

const STARTS_UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const ENDS_WITH_WIDE_STOP = /[。！？｡]\P{L}*$/u;
/** What follows `://` while a URL goes on: ASCII, or a path in another script, such as `/wiki/你好！`. */
const REST_OF_URL = /^(?:[!-~]*|[!-~]*[/=][^\s!-~。！？][^\s!-~。]*[!-~]*)$/;

/** The offsets past `from` at which a new sentence starts, and a cut would split no URL or number. */
export function sentenceStarts(text: string, from: number, language?: string): number[] {
  const start = Math.max(0, from - CONTEXT_UNITS);
  return Array.from(SENTENCES.segment(text.slice(start)), ({ index }) => start + index).filter(
    (offset) => offset > from && isSafeCut(text, offset, language),
  );
}

function isSafeCut(text: string, offset: number, language?: string): boolean {
  const before = text.slice(Math.max(0, offset - CONTEXT_UNITS), offset);
  if (/\s$/.test(before)) return !isFalseEnd(before, language);
  // With no space it is the "?" of a query or the "." of a file name, unless the script writes no spaces.
  if (!ENDS_WITH_WIDE_STOP.test(before) && !STARTS_UNSPACED_SCRIPT.test(text.slice(offset))) return false;
  const scheme = text.lastIndexOf('://', offset);
  return scheme < 0 || !REST_OF_URL.test(text.slice(scheme, offset));
}
