import { DateTime } from 'luxon';
import type { Brief } from '../../reasoner/deliberation';
import type { Handoff } from '../../reflex';
import type { TurnContext } from './turn-context';

/** What the models are told of a turn, as things stand at `now`. */
export function briefOf(
  stage: TurnContext,
  handoff: Handoff,
  withdrawn: readonly string[],
  now: number,
): Brief {
  const { memory, history } = stage;
  const { turn_id: turnId, speaker, messages } = handoff;
  const time = DateTime.fromMillis(now, { zone: stage.locale().timezone, locale: 'en-US' });
  const said = history.saidIn(turnId);
  return {
    turnId,
    speaker,
    said,
    history: history.forTurn(turnId),
    reflexSaid: memory.reflexSaid.filter((line) => line.turnId === turnId).map(({ text }) => text),
    situation: {
      speakerName: messages.at(-1)?.speaker_name ?? speaker,
      group: memory.group ?? false,
      medium: handoff.pace === 'delivered' ? 'speech' : 'text',
      localTime: time.toFormat('cccc yyyy-MM-dd HH:mm (z)'),
      request: messages.map(({ text }) => text),
      withdrawn: withdrawn.filter((text) => !said.includes(text)),
      reflections: memory.reflections,
    },
  };
}
