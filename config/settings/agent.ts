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
  @ProfileSetting('AGENT_NAME', TEXT, 'What the agent is called, and answers to in a group.')
  readonly name: string = 'twospeed';

  @ProfileSetting('PERSONA', TEXT, 'The voice of its answers.')
  readonly persona: string = 'A warm, brief texter who writes the way a good friend does.';

  @ProfileSetting('INSTRUCTIONS', TEXT, 'Its job and its rules, for both the planner and the Response Agent.')
  readonly instructions: string | undefined = undefined;

  @ProfileSetting(
    'VALUES',
    LINES,
    'House rules in plain words. A typed `\\n` also ends a line; bullet marks are fine.',
  )
  readonly values: readonly string[] | undefined = undefined;

  @ProfileSetting(
    'VALUES_CHECK',
    BOOLEAN,
    'Before a write that policy allows, ask the model whether it goes against `VALUES`. If it may, ask the person.',
  )
  readonly valuesCheck: boolean = false;

  @Setting('VALUES_CHECK_TIMEOUT_MS', TIMEOUT_MS, 'With no clear answer by then, the person is asked.')
  readonly valuesCheckTimeoutMs: number = 10_000;

  @ProfileSetting(
    'MEDIUM',
    oneOf('text', 'speech'),
    '`speech` gives replies that can be read aloud, a sentence at a time.',
  )
  readonly medium: 'text' | 'speech' = 'text';

  @ProfileSetting(
    'GROUP_REPLY',
    oneOf('mention', 'always'),
    'In a group, `mention` answers only when named, or when a speaker follows up what it has just asked or told them.',
  )
  readonly groupReply: 'mention' | 'always' = 'mention';

  @ProfileSetting(
    'DEFAULT_TIMEZONE',
    textThat('an IANA time zone, such as Europe/Oslo', isTimeZone),
    "For conversations that name none. Unset: the host's.",
  )
  readonly timezone: string | undefined = undefined;

  @ProfileSetting(
    'DEFAULT_LANGUAGE',
    textThat('a BCP 47 tag, such as en or pt-BR', isLanguageTag),
    'For conversations that name none.',
  )
  readonly language: string = 'en';
}
