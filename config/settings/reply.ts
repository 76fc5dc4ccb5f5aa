import { BOOLEAN, DELAY_MS, ProfileSetting, integer, listOf } from '../setting';

export class ReplySettings {
  @ProfileSetting('MAX_BUBBLE_CHARS', integer(1, 5000), 'A longer paragraph is cut at sentence ends.')
  readonly maxBubbleChars: number = 600;

  @ProfileSetting('MAX_SHORT_LENGTH', integer(1, 5000), 'An opener is shorter than this.')
  readonly maxShortLength: number = 50;

  @ProfileSetting('MAX_VERY_SHORT_LENGTH', integer(1, 5000), 'A question shorter than this is an opener.')
  readonly maxVeryShortLength: number = 30;

  @ProfileSetting(
    'EMOTIONAL_WORDS',
    listOf('words or phrases'),
    'A short first bubble with one of these is an opener.',
  )
  readonly emotionalWords: readonly string[] = (
    'ooh,wow,omg,yay,nice,cool,awesome,amazing,love,great,ugh,oof,damn,oh no,yikes,eek,aww,oh honey,' +
    'i hear you,that sucks,wait,really'
  ).split(',');

  @ProfileSetting('MIN_BURST_DELAY_MS', DELAY_MS, 'Delay before a burst of under 100 characters.')
  readonly minBurstDelayMs: number = 1500;

  @ProfileSetting('DEFAULT_BURST_DELAY_MS', DELAY_MS, 'Delay before a burst of 100 to 300 characters.')
  readonly defaultBurstDelayMs: number = 2000;

  @ProfileSetting('MAX_BURST_DELAY_MS', DELAY_MS, 'Delay before a longer burst, and the most for any.')
  readonly maxBurstDelayMs: number = 3000;

  @ProfileSetting('REFLEX_SINGLE_BUBBLE', BOOLEAN, 'Also send a lone opener as `reflex_message`.')
  readonly reflexSingleBubble: boolean = false;
}
