import { BOOLEAN, HTTP_URL, KEY, ProfileSetting, Setting, TEXT, TIMEOUT_MS, listOf, oneOf } from '../setting';

const PATTERNS = listOf('skill ids, where * matches anything', (pattern) => !/\s/.test(pattern));

export class SkillSettings {
  @Setting('SKILLS_ALLOW', PATTERNS, 'Skills that run without approval, unless a stricter list also matches.')
  readonly allow: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_CONFIRM', PATTERNS, 'Skills that the person who asked must approve.')
  readonly confirm: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_REVIEW', PATTERNS, 'Skills that an admin key must approve.')
  readonly review: readonly string[] | undefined = undefined;

  @ProfileSetting('SKILLS_DENY', PATTERNS, 'Skills that are never offered or run.')
  readonly deny: readonly string[] | undefined = undefined;

  @Setting('POLICY_RULES', TEXT, "The path of a JSON file of rules that tighten a call's policy.")
  readonly policyRules: string | undefined = undefined;

  @Setting('HANDOVER', BOOLEAN, 'Let the agent hand a conversation to staff, with `conversation.hand_over`.')
  readonly handover: boolean = false;

  @Setting('SKILLS_HIDDEN', PATTERNS, 'Skills whose summaries the Response Agent never sees.')
  readonly hidden: readonly string[] | undefined = undefined;

  @Setting('SKILLS_READ_ONLY', PATTERNS, 'MCP tools that change nothing, and so default to `allow`.')
  readonly readOnly: readonly string[] | undefined = undefined;

  @ProfileSetting(
    'OWNERS',
    listOf('speakers'),
    'Speakers with full access. If set, everyone else gets only `GUEST_SKILLS`.',
  )
  readonly owners: readonly string[] | undefined = undefined;

  @ProfileSetting('GUEST_SKILLS', PATTERNS, 'Skills for speakers outside `OWNERS`. Unset: the built-in ones.')
  readonly guest: readonly string[] | undefined = undefined;

  @Setting(
    'MEMORY_SCOPE',
    oneOf('conversation', 'speaker', 'off'),
    "With `speaker`, a named person's memories follow them between conversations.",
  )
  readonly memoryScope: 'conversation' | 'speaker' | 'off' = 'conversation';

  @Setting(
    'SHARED_LISTS',
    listOf('list names'),
    'Lists that all conversations share. They are open to `OWNERS` or, if that is unset, to all but browser tokens.',
  )
  readonly sharedLists: readonly string[] | undefined = undefined;

  @Setting('MCP_CONFIG', TEXT, 'The path of a JSON file with an `mcpServers` object.')
  readonly mcpConfig: string | undefined = undefined;

  @Setting('SKILL_TIMEOUT_MS', TIMEOUT_MS, 'The longest a skill may run with no result or progress.')
  readonly timeoutMs: number = 30_000;

  @Setting('APPROVAL_TIMEOUT_MS', TIMEOUT_MS, 'An approval expires after this long with no answer.')
  readonly approvalTimeoutMs: number = 900_000;

  @Setting('DEFAULT_LOCATION', TEXT, 'The place for a forecast when the person names none.')
  readonly defaultLocation: string | undefined = undefined;

  @Setting('WEATHER_URL', HTTP_URL, 'The Open-Meteo forecast endpoint.')
  readonly weatherUrl: string = 'https://api.open-meteo.com/v1/forecast';

  @Setting('GEOCODING_URL', HTTP_URL, 'The Open-Meteo place search endpoint.')
  readonly geocodingUrl: string = 'https://geocoding-api.open-meteo.com/v1/search';

  @Setting('WEATHER_API_KEY', KEY, "The key for Open-Meteo's commercial hosts. Set both URLs too.")
  readonly weatherApiKey: string | undefined = undefined;
}
