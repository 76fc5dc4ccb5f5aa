import { cutJson } from '../../llm/cut-json';
import { shorten } from '../../runtime/shorten';

/** With less room than this for each part, the text is cut as a whole. */
const MIN_SHARE_CHARS = 200;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** The text parts of a result as one text, cut to about `maxChars` and marked. What was JSON is still JSON. */
export function cutParts(parts: readonly string[], maxChars: number): string {
  const whole = parts.join('\n');
  if (whole.length <= maxChars) return whole;
  const data = dataIn(parts, keepLongIntegers);
  if (typeof data === 'object') return JSON.stringify(cutJson(data, maxChars));

  const short = parts.filter((part) => part.length < maxChars / parts.length);
  const share = Math.floor((maxChars - short.join('\n').length) / (parts.length - short.length));
  if (parts.length === 1 || share < MIN_SHARE_CHARS) return shorten(whole, maxChars);
  return parts.map((part) => cutParts([part], share)).join('\n');
}

/** The data in the parts, if each is JSON. Several make a list, which is how some servers send one. */
export function dataIn(parts: readonly string[], prepare = (json: string): string => json): unknown {
  try {
    const data = parts.map((part): unknown => JSON.parse(prepare(part.trim())));
    return data.length > 1 ? data : data[0];
  } catch {
    return undefined;
  }
}

/** Parsing would round a 19-digit id to another id, so it becomes a string. */
function keepLongIntegers(json: string): string {
  // Parsed first, because the pattern is slow on a text with unclosed quotes.
  JSON.parse(json);
  return json.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token));
}
