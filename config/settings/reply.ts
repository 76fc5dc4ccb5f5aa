import { BOOLEAN, DELAY_MS, ProfileSetting, integer, listOf } from '../setting';

export class ReplySettings {
  @ProfileSetting('MAX_BUBBLE_CHARS', integer(1, 5000), 'A longer paragraph is split at sentence ends.')
  readonly maxBubbleChars: number = 600;

  @ProfileSetting('MAX_SHORT_LENGTH', integer(1, 5000), 'An opener must have fewer characters than this.')
  readonly maxShortLength: number = 50;

  @ProfileSetting('MAX_VERY_SHORT_LENGTH', integer(1, 5000), 'A question with fewer characters is an opener.')
  readonly maxVeryShortLength: number = 30;

  @ProfileSetting(
    'EMOTIONAL_WORDS',
    listOf('words or phrases'),
    'Words that make a short first bubble an opener.',
  )
  readonly emotionalWords: readonly string[] = (
    'ooh,wow,omg,yay,nice,cool,awesome,amazing,love,great,ugh,oof,damn,oh no,yikes,eek,aww,oh honey,' +
    'i hear you,that sucks,wait,really'
  ).split(',');

  @ProfileSetting('MIN_BURST_DELAY_MS', DELAY_MS, 'The delay before a burst of under 100 characters.')
  readonly minBurstDelayMs: number = 1500;

  @ProfileSetting('DEFAULT_BURST_DELAY_MS', DELAY_MS, 'The delay before a burst of 100 to 300 characters.')
  readonly defaultBurstDelayMs: number = 2000;

  @ProfileSetting(
    'MAX_BURST_DELAY_MS',
    DELAY_MS,
    'The delay before a burst of over 300 characters, and the cap for any.',
  )
  readonly maxBurstDelayMs: number = 3000;

  @ProfileSetting(
    'REFLEX_SINGLE_BUBBLE',
    BOOLEAN,
    'Also send a reply that is only an opener as `reflex_message`.',
  )
  readonly reflexSingleBubble: boolean = false;
}
