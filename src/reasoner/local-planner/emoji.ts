import { anyOf, pattern } from './phrasing';

const PIECE = String.raw`[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]|\uFE0F|(?<![\p{L}\p{M}])\u200D|(?<=\uFE0F)\u200D`;
const RUN = new RegExp(`(?:${PIECE})(?: ?(?:${PIECE}))*`, 'gu');
/** How far to look on each side of an emoji. */
const NEAR_CHARS = 20;
const WANTS_A_THING = pattern`(?:\b${anyOf(`
  add, put, remove, delete, take, tick, cross, buy, get, feed, water, walk, need, and, plus, the, some, more,
  of, an?, my, our, to, about`)}|[,&:])(?: \d+)? ?$`;
const AFTER_A_THING = pattern`^ ?(?:$|[,.!?&]|${anyOf(`
  to, on, onto, in, into, from, off, and, plus, at, too, as, every, next, this, today, tonight, tomorrow,
  please`)}\b)`;
/** Faces, hands and hearts, which close a message to give its mood. */
const MOOD =
  /^[\u{1F600}-\u{1F64F}\u{1F910}-\u{1F92F}\u{1F970}-\u{1F97A}\u{1F446}-\u{1F450}\u{1F493}-\u{1F49F}❤☺✨]/u;

export function withoutEmoji(text: string): string {
  return text.replace(RUN, ' ');
}

/** Keeps an emoji that stands for a thing, as in "add eggs and 🍌", and drops one that only decorates. */
export function withoutDecoration(text: string): string {
  if (withoutEmoji(text).trim() === '') return MOOD.test(text.trim()) ? '' : text;
  return text.replace(RUN, (run, at: number) => {
    const after = text.slice(at + run.length, at + run.length + NEAR_CHARS);
    const before = text.slice(Math.max(0, at - NEAR_CHARS), at).replace(/\n/g, ',');
    const closesWithMood = MOOD.test(run) && after.trim() === '';
    const isThing = WANTS_A_THING.test(before) && AFTER_A_THING.test(after.replace(/\n/g, ','));
    const opensAnswer = at === 0 && !MOOD.test(run) && /^ ?(?:too|as well|and|&)\b/i.test(after);
    return (isThing || opensAnswer) && !closesWithMood ? ` ${run}` : ' ';
  });
}

/** "🍌🍎" is two things. Anything with words in it is one. */
export function eachEmoji(item: string): string[] {
  if (withoutEmoji(item).trim() !== '') return [item];
  return [...new Intl.Segmenter().segment(item)].flatMap(({ segment }) => segment.trim() || []);
}
