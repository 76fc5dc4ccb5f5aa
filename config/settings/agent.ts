import { isLanguageTag, isTimeZone } from '../locale';
import { BOOLEAN, type Kind, ProfileSetting, Setting, TEXT, TIMEOUT_MS, oneOf, textThat } from '../setting';

const LINES: Kind = {
  allowed: 'text, one value a line',
  parse: (text) =>
    text
      .split(/\r\n?|\n|(?:\\r)?\\n/)
      .flatMap((line) => line.replace(/^\s*(?:[-*•–]|\d+[.)]\s)/, '').trim() || []),
  valid: (value) => Array.isArray(value) && value.length > 0,
};

export class AgentSettings {
  @ProfileSetting('AGENT_NAME', TEXT, "The agent's name, which it answers to in a group.")
  readonly name: string = 'twospeed';

  @ProfileSetting('PERSONA', TEXT, "The tone of the agent's answers.")
  readonly persona: string = 'A warm, brief texter who writes the way a good friend does.';

  @ProfileSetting('INSTRUCTIONS', TEXT, "The agent's job and rules, for the planner and the Response Agent.")
  readonly instructions: string | undefined = undefined;

  @ProfileSetting(
    'VALUES',
    LINES,
    'House rules in plain words, one per line. A typed `\\n` also ends a line, and bullet marks are ignored.',
  )
  readonly values: readonly string[] | undefined = undefined;

  @ProfileSetting(
    'VALUES_CHECK',
    BOOLEAN,
    'Ask the person before an allowed write that the model thinks may go against `VALUES`.',
  )
  readonly valuesCheck: boolean = false;

  @Setting('VALUES_CHECK_TIMEOUT_MS', TIMEOUT_MS, 'If the values check takes longer, the person is asked.')
  readonly valuesCheckTimeoutMs: number = 10_000;

  @ProfileSetting(
    'MEDIUM',
    oneOf('text', 'speech'),
    '`speech` makes replies fit to read aloud, a sentence at a time.',
  )
  readonly medium: 'text' | 'speech' = 'text';

  @ProfileSetting(
    'GROUP_REPLY',
    oneOf('mention', 'always'),
    'With `mention`, the agent answers in a group only when named, or when someone follows up on what it has just said to them.',
  )
  readonly groupReply: 'mention' | 'always' = 'mention';

  @ProfileSetting(
    'DEFAULT_TIMEZONE',
    textThat('an IANA time zone, such as Europe/Oslo', isTimeZone),
    "The IANA time zone of conversations that name none. Unset: the machine's.",
  )
  readonly timezone: string | undefined = undefined;

  @ProfileSetting(
    'DEFAULT_LANGUAGE',
    textThat('a BCP 47 tag, such as en or pt-BR', isLanguageTag),
    'The BCP 47 language of conversations that name none.',
  )
  readonly language: string = 'en';
}
