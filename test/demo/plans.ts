import { followUp } from '../../src/reasoner/local-planner/follow-up';
import { planLocally } from '../../src/reasoner/local-planner/plan-locally';
import type { SkillRequest } from '../../src/skills/skill';
import { type ModelRequest, call, calls, say } from '../support/scripted-model';
import { messagesOf } from './prompt';

/** Long enough for a person to read the screen and interrupt. */
const FIRST_THOUGHT_MS = 3500;
const SECOND_THOUGHT_MS = 1200;

const TIME = String.raw`(\d{1,2}(?::\d\d)?(?: ?[ap]m)?)`;

/** Calls what the turn's messages ask for, less what has been called already. */
export function plan(request: ModelRequest) {
  const messages = messagesOf(request);
  const settled = settledCalls(request, messages[0] ?? '');
  // A correction may come just after the answer, in a turn of its own.
  const answered = request.said.slice(0, -messages.length).reduce(hear, []).slice(-1);
  const due = messages
    .reduce(hear, answered)
    .filter((wanted) => !answered.includes(wanted))
    .map(({ skillId, arguments: args }) => [skillId.replace('.', '_'), JSON.stringify(args)] as const)
    .filter((wanted) => !settled.has(wanted.join()));
  const script = due.length > 0 ? calls(...due.map((wanted) => call(...wanted))) : say('done');
  return script.after(request.body.messages.at(-1)?.role === 'tool' ? SECOND_THOUGHT_MS : FIRST_THOUGHT_MS);
}

/** What is wanted after one more message, which may add a request or correct the last one. */
function hear(wanted: SkillRequest[], text: string): SkillRequest[] {
  const [last, earlier] = [wanted.at(-1), wanted.slice(0, -1)];
  const correction = /\bmake it (?:at |in )?([^.!?]+)/i.exec(text)?.[1]?.trim();
  if (last && correction) {
    const name = correctable(last.skillId, correction);
    return [...earlier, { ...last, arguments: { ...last.arguments, [name]: correction } }];
  }
  const more = planLocally(text).length > 0 ? [] : followUp(last, text, false);
  if (more.length > 0) return [...wanted, ...more];
  if (!/\b(?:book|reserve)\b.*\btable\b/i.test(text)) return [...wanted, ...planLocally(text)];
  const people = /\bfor (\w+)/i.exec(text)?.[1] ?? 'two';
  const time = new RegExp(`\\bat ${TIME}`, 'i').exec(text)?.[1] ?? '7';
  return [...wanted, { skillId: 'demo.book_table', arguments: { people, time } }];
}

function correctable(skillId: string, correction: string) {
  if (skillId === 'demo.book_table') return /^\d/.test(correction) ? 'time' : 'people';
  if (/day$|^tomorrow|^tonight|^\d/i.test(correction)) return 'when';
  return skillId.startsWith('reminders.') ? 'item' : 'location';
}

/** This turn's calls, but for those that an interruption kept from starting. */
function settledCalls({ body: { messages } }: ModelRequest, firstMessage: string) {
  const turn = messages.slice(
    messages.findLastIndex(
      ({ role, content }) => role === 'user' && content?.split('\n\n<notes>')[0] === firstMessage,
    ),
  );
  const prevented = turn
    .filter(({ content }) => content?.includes('"Not run:'))
    .map((result) => result.tool_call_id);
  return new Set(
    turn
      .flatMap(({ tool_calls = [] }) => tool_calls)
      .filter(({ id }) => !prevented.includes(id))
      .map((made) => `${made.function.name},${made.function.arguments}`),
  );
}
