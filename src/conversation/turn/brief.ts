import { DateTime } from 'luxon';
import type { Brief, HistoryEntry } from '../../reasoner/deliberation';
import { GUEST } from '../../reflex/inputs';
import { ASK_SKILL_ID } from '../../skills/skill';
import { isQuestion } from '../delivery/bubbles/question';
import type { Turn } from './turn';

/** What the models are told of a turn, as things stand now. */
export function briefOf(
  turn: Turn,
  facts: readonly unknown[] | undefined,
  memories: readonly string[],
): Brief {
  const { context, handoff, withdrawn } = turn;
  const { state, history, output } = context;
  history.markDueHeard(context.clock.now());
  const { turn_id: turnId, speaker, messages } = handoff;
  const { timezone, language } = context.locale(speaker);
  const time = DateTime.fromMillis(context.clock.now(), { zone: timezone, locale: 'en-US' });
  const name = messages.at(-1)?.speaker_name ?? speaker;
  const said = history.saidIn(turnId);
  const entries = history.forTurn(turnId);
  return {
    turnId,
    speaker,
    said,
    history: entries,
    language,
    waiting: waitingReviews(turn),
    questionOpen: endsInQuestion(entries),
    reflexSaid: state.reflexSaid.filter((line) => line.turnId === turnId).map(({ text }) => text),
    situation: {
      speakerName: name === GUEST && !state.group ? undefined : name,
      group: state.group ?? false,
      medium: context.medium(handoff.pace),
      localTime: time.toFormat('cccc yyyy-MM-dd HH:mm (z)'),
      request: messages.map(({ text }) => text),
      withdrawn: withdrawn.filter((text) => !said.includes(text)),
      answerOnItsWay: output.replyOnItsWay,
      reflections: state.reflections,
      facts,
      memories,
    },
  };
}

/** The reviews that this speaker's earlier turns wait for. */
export function waitingReviews({ handoff, otherReviews }: Turn): Brief['waiting'] {
  return otherReviews
    .filter(({ speaker, earlier }) => speaker === handoff.speaker && earlier)
    .map(({ turnId, review }) => ({ id: turnId, call: review }));
}

/** Whether the agent has asked anything since the start of the last turn in which it spoke. A reminder is no turn. */
function endsInQuestion(entries: readonly HistoryEntry[]): boolean {
  const last = entries.findLast(({ kind, turnId }) => kind === 'bubble' && turnId !== null);
  const start = last ? entries.findIndex(({ turnId }) => turnId === last.turnId) : 0;
  return entries.slice(start).some(asks);
}

/** The writer may pass the planner's question on with no question mark. */
function asks(entry: HistoryEntry): boolean {
  if (entry.kind === 'bubble') return isQuestion(entry.text);
  return entry.kind === 'calls' && entry.calls.some(({ wire }) => wire.toolId === ASK_SKILL_ID);
}
