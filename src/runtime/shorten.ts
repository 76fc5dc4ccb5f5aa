import { ENGLISH } from '../../config/sentences';

/** Truncates the text, and says how many characters were cut. */
export function shorten(text: string, maxChars: number, sentences = ENGLISH): string {
  if (text.length <= maxChars) return text;
  return sentences.say('shortened', {
    text: text.slice(0, maxChars).toWellFormed(),
    count: text.length - maxChars,
  });
}
