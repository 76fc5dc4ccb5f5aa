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
  @Setting('OPENAI_API_KEY', KEY, 'Key for the model server. This or `OPENAI_BASE_URL` turns the model on.')
  readonly apiKey: string | undefined = undefined;

  @ProfileSetting('OPENAI_BASE_URL', HTTP_URL, "Any OpenAI-compatible server. Unset, with a key: OpenAI's.")
  readonly baseUrl: string | undefined = undefined;

  @ProfileSetting('MODEL_NAME', TEXT, 'The model that plans and reflects.')
  readonly name: string = 'gpt-6-luna';

  @ProfileSetting('RESPONSE_MODEL_NAME', TEXT, 'The model that words answers. Unset: `MODEL_NAME`.')
  readonly responseName: string | undefined = undefined;

  @ProfileSetting(
    'MODEL_REASONING_EFFORT',
    oneOf('auto', 'omit', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh'),
    'Sent as `reasoning_effort`. `auto` sends `none` to OpenAI and nothing to other servers; `omit` never sends it.',
  )
  readonly reasoningEffort: string = 'auto';

  @ProfileSetting('MODEL_TEMPERATURE', TEMPERATURE, "Unset: the server's own.")
  readonly temperature: number | undefined = undefined;

  @ProfileSetting(
    'MODEL_CONTEXT_TOKENS',
    integer(1024, 100_000_000),
    "The model's context, which every request is fitted to. Unset: 32768, or less once the server shows that it has less.",
  )
  readonly contextTokens: number | undefined = undefined;

  @ProfileSetting(
    'MODEL_MAX_OUTPUT_TOKENS',
    integer(1, 32_768),
    'The most that one call may write, reasoning included.',
  )
  readonly maxOutputTokens: number = 4096;

  @ProfileSetting('MODEL_FIRST_TOKEN_TIMEOUT_MS', TIMEOUT_MS, 'Longest wait for the first token.')
  readonly firstTokenTimeoutMs: number = 30_000;

  @ProfileSetting('MODEL_IDLE_TIMEOUT_MS', TIMEOUT_MS, 'Longest wait between tokens.')
  readonly idleTimeoutMs: number = 15_000;

  @Setting(
    'MODEL_MAX_CONCURRENCY',
    integer(1, 100_000),
    'Model calls at once, for a small local server. Plans go first, reflections last.',
  )
  readonly maxConcurrency: number | undefined = undefined;
}
