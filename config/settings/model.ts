import {
  HTTP_URL,
  KEY,
  ProfileSetting,
  Setting,
  TEXT,
  TIMEOUT_MS,
  decimal,
  integer,
  oneOf,
} from '../setting';

export const OPENAI_URL = 'https://api.openai.com/v1';

const TEMPERATURE = decimal('a number from 0 to 2', (value) => value <= 2);

export class ModelSettings {
  @Setting('OPENAI_API_KEY', KEY, "The model server's key. This or `OPENAI_BASE_URL` turns the model on.")
  readonly apiKey: string | undefined = undefined;

  @ProfileSetting('OPENAI_BASE_URL', HTTP_URL, "The URL of an OpenAI-compatible server. Unset: OpenAI's.")
  readonly baseUrl: string | undefined = undefined;

  @ProfileSetting('MODEL_NAME', TEXT, 'The model that plans and writes reflections.')
  readonly name: string = 'gpt-6-luna';

  @ProfileSetting('RESPONSE_MODEL_NAME', TEXT, 'The model that writes answers. Unset: `MODEL_NAME`.')
  readonly responseName: string | undefined = undefined;

  @ProfileSetting(
    'MODEL_REASONING_EFFORT',
    oneOf('auto', 'omit', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh'),
    'Sent as `reasoning_effort`. `omit` sends nothing; `auto` sends `none`, and only to OpenAI.',
  )
  readonly reasoningEffort: string = 'auto';

  @ProfileSetting(
    'MODEL_TEMPERATURE',
    TEMPERATURE,
    "The sampling temperature. Unset: the model server's own.",
  )
  readonly temperature: number | undefined = undefined;

  @ProfileSetting(
    'MODEL_CONTEXT_TOKENS',
    integer(1024, 100_000_000),
    "The model's context window. Unset: 32768, or less if the server proves to have less.",
  )
  readonly contextTokens: number | undefined = undefined;

  @ProfileSetting(
    'MODEL_MAX_OUTPUT_TOKENS',
    integer(1, 32_768),
    'The output limit of a call, reasoning included.',
  )
  readonly maxOutputTokens: number = 4096;

  @ProfileSetting('MODEL_FIRST_TOKEN_TIMEOUT_MS', TIMEOUT_MS, 'The longest wait for the first token.')
  readonly firstTokenTimeoutMs: number = 30_000;

  @ProfileSetting('MODEL_IDLE_TIMEOUT_MS', TIMEOUT_MS, 'The longest wait between tokens.')
  readonly idleTimeoutMs: number = 15_000;

  @Setting(
    'MODEL_MAX_CONCURRENCY',
    integer(1, 100_000),
    'The most model calls at once. Plans go first, reflections last. Unset: no limit.',
  )
  readonly maxConcurrency: number | undefined = undefined;
}
