import { isObject } from '../../llm/json';
import { shorten } from '../../runtime/shorten';
import type { SkillResult } from '../skill';
import type { CallOutcome } from './mcp-session';

const MAX_SUMMARY_CHARS = 300;
const MAX_DETAILS_CHARS = 8000;
const MAX_PARTS_NAMED = 10;
const MAX_PART_NAME_CHARS = 200;

/** A short line in `summary`, and a size-capped form of the rest in `details`. */
export function toSkillResult(skillId: string, outcome: CallOutcome): SkillResult {
  switch (outcome.kind) {
    case 'answered':
      return fromAnswer(skillId, outcome.result);
    case 'rejected':
      return { status: 'failed', summary: `${skillId} failed: ${oneLine(outcome.cause)}` };
    case 'lost':
      return { status: 'unknown', summary: `${skillId} was cut off, and it is not known how far it got.` };
  }
}

/** The tool has run by now, so an answer in an odd form is read as far as it goes, and never refused. */
function fromAnswer(skillId: string, answer: Readonly<Record<string, unknown>>): SkillResult {
  const { content, structuredContent, isError } = answer;
  const parts = Array.isArray(content) ? content.filter(isObject) : [];
  const written = parts.flatMap((part) => textOf(part) ?? []).join('\n');
  const text = written.trim() === '' && structuredContent ? JSON.stringify(structuredContent) : written;
  const others = parts.filter((part) => textOf(part) === undefined);
  const line = oneLine(text);

  const details = {
    ...(line !== text.trim() && { text: shorten(text, MAX_DETAILS_CHARS) }),
    ...(others.length > 0 && { not_shown: others.slice(0, MAX_PARTS_NAMED).map(nameOf) }),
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

function textOf({ text, resource }: Record<string, unknown>): string | undefined {
  const found = isObject(resource) ? resource.text : text;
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
