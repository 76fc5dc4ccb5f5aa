import type { BrokerSettings } from '../../config/settings/broker';
import type { Feed } from '../broker/log-publisher';
import type { Clock } from '../runtime/clock';
import { DIALOGUE_ID, writeBody } from './wire';

const REFLEX_FRESH_MS = 5000;

/** What goes to the shared keys: our reflections on the dialogue and, if we answer it, our bubbles. */
export function valawaiFeed(settings: BrokerSettings, clock: Clock): Feed {
  const { exchange, dialogueKey, reflectionsKey, speaker, answers } = settings;
  return {
    name: 'valawai',
    conversationId: DIALOGUE_ID,
    render(event, upSince) {
      if (event.type === 'reflection' && event.source !== 'peer')
        return { exchange, key: reflectionsKey, body: writeBody(event) };
      if (event.type !== 'bubble' || !answers) return undefined;
      // "One sec" is worth saying only at the time.
      const late = Date.parse(event.at) < Math.max(upSince, clock.now() - REFLEX_FRESH_MS);
      if (event.kind === 'reflex' && late) return undefined;
      return { exchange, key: dialogueKey, body: writeBody(event, speaker) };
    },
  };
}
