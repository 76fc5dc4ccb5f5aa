import { type Profile, sentencesOf } from '../../agent/profile';
import type { Task } from '../../reflex/task';
import type { FailureCause, LogEvent } from '../log/log-events';
import type { LogTail } from '../log/log-tail';
import { NO_USAGE } from '../turn/usage';
import type { ConversationState } from './conversation-state';
import { languageOf } from './languages';

const TURN_EVENTS_SEARCHED = 64;
const APPROVAL_EVENTS_SEARCHED = 256;
const MESSAGE_EVENTS_SEARCHED = 256;

interface Closing {
  /** Those that could still be read from the stored state. */
  readonly tasks: readonly Task[];
  /** The ids of the turns that stay open. */
  readonly spared: readonly string[];
  /** Its count of bubbles is raised for each notice. */
  readonly state: ConversationState;
  readonly cause: FailureCause;
  readonly profile: Profile;
}

/** For a repair: the events that fail each turn that the tasks or the log show to be open, and void its approval. */
export async function closeTurns(
  tail: LogTail,
  id: string,
  { tasks, spared, state, cause, profile }: Closing,
): Promise<LogEvent[]> {
  const open = new Map<string, readonly string[]>(
    tasks.map(({ turnId, messages }) => [turnId, messages.map((message) => message.id)]),
  );
  for (const turn of (await tail.last(id, ['turn'], TURN_EVENTS_SEARCHED)).reverse()) {
    if (['completed', 'cancelled', 'failed'].includes(turn.state)) open.delete(turn.turn_id);
    else if (!open.has(turn.turn_id)) open.set(turn.turn_id, turn.message_ids);
  }
  for (const turnId of spared) open.delete(turnId);

  const events = await voidApprovals(tail, id, spared);
  const logged = await tail.last(id, ['message'], MESSAGE_EVENTS_SEARCHED);
  for (const [turn_id, message_ids] of open) {
    const task = tasks.find(({ turnId }) => turnId === turn_id);
    const messages = task?.messages ?? logged.filter((message) => message_ids.includes(message.id));
    const language = languageOf(state, messages[0]?.speaker) ?? profile.settings.agent.language;
    // An apology must not be the last word to someone who has spoken of self-harm.
    const needsHelp = messages.some(({ text }) => profile.reader.isAboutSelfHarm(text, language));
    for (const key of needsHelp ? (['sorry', 'self_harm'] as const) : (['sorry'] as const)) {
      const text = sentencesOf(profile, language).say(key);
      events.push({ type: 'bubble', bubble_id: `b_${++state.bubblesSent}`, turn_id, text, kind: 'notice' });
    }
    events.push({ type: 'turn', turn_id, message_ids, state: 'failed', cause, usage: NO_USAGE });
  }
  return events;
}

async function voidApprovals(tail: LogTail, id: string, spared: readonly string[]): Promise<LogEvent[]> {
  const logged = (await tail.last(id, ['approval'], APPROVAL_EVENTS_SEARCHED)).reverse();
  const latest = new Map(logged.map((event) => [event.approval_id, event]));
  return [...latest.values()].flatMap(({ cursor, at, ...approval }) =>
    approval.state === 'pending' && !spared.includes(approval.turn_id)
      ? { ...approval, state: 'void' as const }
      : [],
  );
}
