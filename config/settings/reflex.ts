import { DELAY_MS, Setting, integer, oneOf } from '../setting';

export class ReflexSettings {
  @Setting('REFLEX_QUEUE_DEPTH', integer(1, 1000), 'Messages that may wait in one conversation; more get 429.')
  readonly queueDepth: number = 32;

  @Setting('REFLEX_FILLER_AFTER_MS', DELAY_MS, 'Silence before a neutral filler, when no reaction was given.')
  readonly fillerAfterMs: number = 3000;

  @Setting(
    'REFLEX_REACTIONS',
    oneOf('all', 'neutral', 'off'),
    '`neutral` shows no feelings; `off` only acknowledges a pause or cancel in words.',
  )
  readonly reactions: 'all' | 'neutral' | 'off' = 'all';
}
