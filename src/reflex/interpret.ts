import type { MessageEvent, ReflexEvent } from './inputs';
import { type ReflexState, asideOf, questionTo, taskOf } from './state';

/** How long a question to one member of a group lets them answer without naming the agent. */
const JUST_ASKED_MS = 300_000;
/** How long an answer to one member of a group lets them follow it up without naming the agent. */
const FOLLOW_UP_MS = 60_000;

/** What an event means in the conversation's present state. Typed events mean what they say. */
export function interpret(state: ReflexState, event: ReflexEvent): ReflexEvent['type'] {
  if (event.type !== 'message') return event.type;
  const { control, agrees } = event.reading;
  const task = taskOf(state, event.speaker);
  const aside = asideOf(state, event.speaker);
  if (control === 'cancel' && aside.length > 0) return 'cancel';
  if (state.withStaff) return 'message';
  const answering = questionTo(state, event.speaker)?.last === true;
  switch (control) {
    case 'message':
    case 'pause':
      return control;
    case 'cancel':
      // With nothing of theirs to stop, "never mind" may be declining an offer.
      return event.untold || state.tasks.some(({ speaker }) => speaker === event.speaker)
        ? 'cancel'
        : 'message';
    case 'resume':
      // After "hold on", "go on" takes that back. It is no answer to a question, and approves nothing.
      if ([task, ...aside].some((each) => each?.holds.pause) || (event.untold && !task)) return 'resume';
      return !task || task.awaitingApproval || answering ? 'message' : 'resume';
    case 'backchannel':
      if ((state.tasks.length === 0 && !event.untold) || task?.awaitingApproval) return 'message';
      return answering && agrees ? 'message' : 'backchannel';
  }
}

export function isForAgent(state: ReflexState, event: MessageEvent, now: number): boolean {
  const { speaker, reading, needsMention, sideTalk } = event;
  if (!needsMention || reading.named) return true;
  const justAsked = now - (questionTo(state, speaker)?.at ?? -Infinity) < JUST_ASKED_MS;
  const underWay = taskOf(state, speaker) !== undefined;
  const justAnswered = state.answered?.speaker === speaker && now - state.answered.at < FOLLOW_UP_MS;
  const followsUp = justAnswered && reading.control === 'message' && !sideTalk;
  return justAsked || underWay || followsUp;
}
