import { DELAY_MS, FRACTION, ProfileSetting, Setting, TEXT, integer, oneOf } from '../setting';

export class ReflexSettings {
  @Setting(
    'REFLEX_QUEUE_DEPTH',
    integer(1, 1000),
    'Messages that may wait in one conversation; more get 429.',
  )
  readonly queueDepth: number = 32;

  @ProfileSetting(
    'REFLEX_FILLER_AFTER_MS',
    DELAY_MS,
    'Silence before a neutral filler, when no reaction was given.',
  )
  readonly fillerAfterMs: number = 3000;

  @ProfileSetting(
    'REFLEX_PROGRESS_EVERY_MS',
    DELAY_MS,
    'Silence during a running skill before a sign of life; 0 for none.',
  )
  readonly progressEveryMs: number = 8000;

  @ProfileSetting(
    'REFLEX_REACTIONS',
    oneOf('all', 'neutral', 'off'),
    '`neutral` shows no feelings; `off` only acknowledges a pause or cancel in words.',
  )
  readonly reactions: 'all' | 'neutral' | 'off' = 'all';

  @ProfileSetting(
    'REFLEX_PACKS',
    TEXT,
    'A JSON file of phrases, control words and fixed sentences that replace the shipped ones, or add a language.',
  )
  readonly packs: string | undefined = undefined;

  @ProfileSetting(
    'REFLEX_GOOD_NEWS_THRESHOLD',
    FRACTION,
    'How sure the tone model must be to cheer; 1 never does.',
  )
  readonly goodNewsThreshold: number = 0.4;

  @ProfileSetting('REFLEX_BAD_NEWS_THRESHOLD', FRACTION, 'How sure it must be to sympathise; 1 never does.')
  readonly badNewsThreshold: number = 0.4;

  @ProfileSetting(
    'REFLEX_REQUEST_THRESHOLD',
    FRACTION,
    'How sure it must be to say "one sec" at once; 1 never does.',
  )
  readonly requestThreshold: number = 0.5;
}
