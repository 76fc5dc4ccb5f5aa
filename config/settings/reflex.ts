import { DELAY_MS, FRACTION, ProfileSetting, Setting, TEXT, integer, oneOf } from '../setting';

export class ReflexSettings {
  @Setting(
    'REFLEX_QUEUE_DEPTH',
    integer(1, 1000),
    'With this many messages waiting in a conversation, more get 429.',
  )
  readonly queueDepth: number = 32;

  @ProfileSetting(
    'REFLEX_FILLER_AFTER_MS',
    DELAY_MS,
    'The silence before a filler, if there was no instant reaction.',
  )
  readonly fillerAfterMs: number = 3000;

  @ProfileSetting(
    'REFLEX_PROGRESS_EVERY_MS',
    DELAY_MS,
    'The silence before a progress line while a skill runs; 0 for none.',
  )
  readonly progressEveryMs: number = 8000;

  @ProfileSetting(
    'REFLEX_REACTIONS',
    oneOf('all', 'neutral', 'off'),
    '`neutral` reactions show no feeling; `off` acknowledges only a pause or cancel.',
  )
  readonly reactions: 'all' | 'neutral' | 'off' = 'all';

  @ProfileSetting(
    'REFLEX_PACKS',
    TEXT,
    'The path of a JSON file that replaces built-in phrases or adds a language.',
  )
  readonly packs: string | undefined = undefined;

  @ProfileSetting(
    'REFLEX_GOOD_NEWS_THRESHOLD',
    FRACTION,
    'The confidence needed to cheer good news; 1 for never.',
  )
  readonly goodNewsThreshold: number = 0.4;

  @ProfileSetting('REFLEX_BAD_NEWS_THRESHOLD', FRACTION, 'The confidence needed to sympathise; 1 for never.')
  readonly badNewsThreshold: number = 0.4;

  @ProfileSetting(
    'REFLEX_REQUEST_THRESHOLD',
    FRACTION,
    'The confidence needed to say "one sec" to a request; 1 for never.',
  )
  readonly requestThreshold: number = 0.5;
}
