import { isDeepStrictEqual } from 'node:util';
import { cutJson } from '../../llm/cut-json';
import { type JsonObject, listOf } from '../../llm/json';
import { isRecord } from '../../runtime/shape';
import { shorten } from '../../runtime/shorten';
import type { SkillResult } from '../skill';
import { cutParts, dataIn } from './cut-parts';
import type { CallOutcome } from './mcp-session';

const MAX_SUMMARY_CHARS = 300;
const MAX_DETAILS_CHARS = 8000;
const MAX_PARTS_READ = 1000;
const MAX_PARTS_COMPARED = 10;
/** Servers' libraries wrap a plain value in one of these fields, because structured content must be an object. */
const WRAPPERS = ['result', 'content'];
const MAX_PARTS_NAMED = 10;
const MAX_PART_NAME_CHARS = 200;

/** A short line in `summary`, and a size-capped form of the rest in `details`. */
export function toSkillResult(skillId: string, outcome: CallOutcome): SkillResult {
  switch (outcome.kind) {
    case 'answered':
      return fromAnswer(skillId, outcome.result);
    case 'rejected':
      return { status: 'failed', summary: `${skillId} failed: ${oneLine(outcome.cause)}` };
    case 'expired':
      return { status: 'failed', summary: `${skillId} failed: its server keeps ending the session` };
    case 'lost':
      return { status: 'unknown', summary: `${skillId} was cut off, and it is not known how far it got.` };
  }
}

/** The tool has run by now, so a malformed answer is read as far as possible, and never refused. */
function fromAnswer(skillId: string, answer: JsonObject): SkillResult {
  const { content, structuredContent, isError } = answer;
  const unread = listOf(content).length - MAX_PARTS_READ;
  const parts = listOf(content).slice(0, MAX_PARTS_READ).filter(isRecord);
  const written = parts.flatMap((part) => textOf(part) ?? []);
  const hasText = written.some((text) => text.trim() !== '');
  const data = addsNothing(structuredContent, content, written) ? undefined : structuredContent;

  const room = hasText && data !== undefined ? MAX_DETAILS_CHARS / 2 : MAX_DETAILS_CHARS;
  const cutTo = (maxChars: number): string =>
    hasText || data === undefined ? cutParts(written, maxChars) : JSON.stringify(cutJson(data, maxChars));
  const text = cutTo(room);
  const line = oneLine(text.length > MAX_SUMMARY_CHARS && dataIn([text]) ? cutTo(MAX_SUMMARY_CHARS) : text);
  const others = parts.filter((part) => textOf(part) === undefined);
  const notShown = [
    ...others.slice(0, MAX_PARTS_NAMED).map(nameOf),
    ...(unread > 0 ? [`${unread} more parts`] : []),
  ];

  const details = {
    ...(line !== text.trim() && { text }),
    ...(hasText &&
      data !== undefined && { data: cutJson(data, MAX_DETAILS_CHARS - Math.min(text.length, room)) }),
    ...(notShown.length > 0 && { not_shown: notShown }),
  };
  const [status, opening] = isError
    ? (['failed', `${skillId} failed`] as const)
    : (['success', `${skillId} ran`] as const);
  return {
    status,
    summary: line ? `${opening}: ${line}` : `${opening}, and gave no text.`,
    ...(Object.keys(details).length > 0 && { details }),
  };
}

/** The protocol asks servers to repeat their structured content as text, and most do. */
function addsNothing(structured: unknown, content: unknown, written: readonly string[]): boolean {
  if (structured === undefined || structured === null) return true;
  const fields = isRecord(structured) ? Object.keys(structured) : [];
  const wrapper = fields.length === 1 ? WRAPPERS.find((name) => name === fields[0]) : undefined;
  const forms = wrapper && isRecord(structured) ? [structured, structured[wrapper]] : [structured];
  const each = written.slice(0, MAX_PARTS_COMPARED).map((text) => dataIn([text]));
  const shown = [content, written, written.join('\n'), dataIn(written), ...each];
  // Only as much is compared as could be shown, which also bounds the depth.
  const cut = (value: unknown): unknown => cutJson(value, MAX_DETAILS_CHARS);
  const wanted = forms.map(cut);
  return shown
    .filter((value) => value !== undefined)
    .map(cut)
    .some((value) => wanted.some((form) => isDeepStrictEqual(form, value)));
}

function textOf({ text, resource }: Record<string, unknown>): string | undefined {
  const found = isRecord(resource) ? resource.text : text;
  return typeof found === 'string' ? found : undefined;
}

function nameOf({ type, mimeType, uri }: Record<string, unknown>): string {
  const words = [type, mimeType, uri].filter((word) => typeof word === 'string');
  return shorten(words.join(' '), MAX_PART_NAME_CHARS);
}

function oneLine(text: string): string {
  const line = text.trim().slice(0, MAX_DETAILS_CHARS).replace(/\s+/g, ' ');
  return line.length > MAX_SUMMARY_CHARS ? `${line.slice(0, MAX_SUMMARY_CHARS).toWellFormed()}…` : line;
}
