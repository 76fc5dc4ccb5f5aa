const GRAPHEMES = new Intl.Segmenter('und', { granularity: 'grapheme' });

/** On Node.js 20 each step of a segmenter costs as much as its whole string, so it is given short ones. */
const WINDOW_UNITS = 128;

/** Latin, common punctuation and Han, where each UTF-16 unit is one character. */
const PLAIN = /^[\n -\u02ff\u2010-\u2027\u3000-\u3029\u4e00-\u9fff\uff01-\uff5e]*$/;

/** Characters as a person counts them: a family emoji is one. Counting may stop once it is past `limit`. */
export function countCharacters(text: string, limit = Infinity): number {
  if (PLAIN.test(text)) return text.length;
  let count = 0;
  for (let start = 0; start < text.length && count <= limit;) {
    const end = characterStart(text, start, start + WINDOW_UNITS);
    count += Array.from(GRAPHEMES.segment(text.slice(start, end))).length;
    start = end;
  }
  return count;
}

/**
 * Where the character that holds `offset` starts, given that one starts at `from`. If it reaches all the way
 * back to `from`, it is split between code points, so that the result is always past `from`.
 */
export function characterStart(text: string, from: number, offset: number): number {
  if (offset >= text.length) return text.length;
  const index = GRAPHEMES.segment(text.slice(from, offset + 2)).containing(offset - from)?.index;
  if (index) return from + index;
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}
