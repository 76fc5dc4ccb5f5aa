import { BOOLEAN, HTTP_URL, KEY, ProfileSetting, Setting, TEXT, TIMEOUT_MS, listOf, oneOf } from '../setting';

const PATTERNS = listOf('skill ids, where * matches anything', (pattern) => !/\s/.test(pattern));

export class SkillSettings {
  @Setting('SKILLS_ALLOW', PATTERNS, 'Run without asking. Of these four, the strictest match wins.')
  readonly allow: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_CONFIRM', PATTERNS, 'Run once the person who asked approves.')
  readonly confirm: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_REVIEW', PATTERNS, 'Run once an admin key approves.')
  readonly review: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_DENY', PATTERNS, 'Never offered to the model, never run.')
  readonly deny: readonly string[] | undefined = undefined;

  @Setting(
    'POLICY_RULES',
    TEXT,
    "Path of a JSON file of rules that tighten a call's policy by its arguments.",
  )
  readonly policyRules: string | undefined = undefined;

  @Setting(
    'HANDOVER',
    BOOLEAN,
    'Offer the skill `conversation.hand_over`, which passes a conversation to staff.',
  )
  readonly handover: boolean = false;

  @Setting('SKILLS_HIDDEN', PATTERNS, 'Their summaries are kept from the Response Agent.')
  readonly hidden: readonly string[] | undefined = undefined;

  @Setting('SKILLS_READ_ONLY', PATTERNS, 'MCP tools that change nothing. They default to `allow`.')
  readonly readOnly: readonly string[] | undefined = undefined;

  @ProfileSetting('OWNERS', listOf('speakers'), 'When set, every other speaker gets only `GUEST_SKILLS`.')
  readonly owners: readonly string[] | undefined = undefined;

  @ProfileSetting(
    'GUEST_SKILLS',
    PATTERNS,
    'What speakers outside `OWNERS` may use. Unset: the built-in skills.',
  )
  readonly guest: readonly string[] | undefined = undefined;

  @Setting(
    'MEMORY_SCOPE',
    oneOf('conversation', 'speaker', 'off'),
    "Where a speaker's facts are known. With `speaker`, they follow a named one between conversations.",
  )
  readonly memoryScope: 'conversation' | 'speaker' | 'off' = 'conversation';

  @Setting(
    'SHARED_LISTS',
    listOf('list names'),
    "Lists that all conversations share. Only for `OWNERS`; with that unset, for all but a browser token's speaker.",
  )
  readonly sharedLists: readonly string[] | undefined = undefined;

  @Setting('MCP_CONFIG', TEXT, 'Path of a JSON file in the usual `mcpServers` form.')
  readonly mcpConfig: string | undefined = undefined;

  @Setting('SKILL_TIMEOUT_MS', TIMEOUT_MS, 'Longest that a skill call may go with no result or progress.')
  readonly timeoutMs: number = 30_000;

  @Setting('APPROVAL_TIMEOUT_MS', TIMEOUT_MS, 'An approval with no answer by then is denied.')
  readonly approvalTimeoutMs: number = 900_000;

  @Setting('DEFAULT_LOCATION', TEXT, 'The place to forecast for when the person names none.')
  readonly defaultLocation: string | undefined = undefined;

  @Setting('WEATHER_URL', HTTP_URL, "Open-Meteo's forecast endpoint.")
  readonly weatherUrl: string = 'https://api.open-meteo.com/v1/forecast';

  @Setting('GEOCODING_URL', HTTP_URL, "Open-Meteo's place search endpoint.")
  readonly geocodingUrl: string = 'https://geocoding-api.open-meteo.com/v1/search';

  @Setting('WEATHER_API_KEY', KEY, "For Open-Meteo's commercial hosts; set both URLs as well.")
  readonly weatherApiKey: string | undefined = undefined;
}
