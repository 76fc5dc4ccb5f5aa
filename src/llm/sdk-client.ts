import OpenAI, { type APIError } from 'openai';
import type { ChatCompletionCreateParamsStreaming as Body } from 'openai/resources/chat/completions';
import { type ModelSettings, OPENAI_URL } from '../../config/settings/model';
import { MODEL_CALL_HEADER } from './chat-model';
import { listOf, objectOf } from './json';
import { leanFetch } from './lean-fetch';
import { type ChunkReader, readChunks } from './read-chunks';

/** The SDK's own deadline covers only the headers, so it is put out of the way of ours. */
const SDK_TIMEOUT_MS = 2 ** 31 - 1;

const AZURE_HOST = /\.azure\.(?:com|us|cn)$|\.azure-api\.net$/;
/** An Entra ID token, which Azure takes only as a bearer. */
const JWT = /^eyJ[^.]*\.[^.]+\.[^.]+$/;

/** The SDK, taking nothing from the environment, with no retries or logging of its own. */
export class SdkClient extends OpenAI {
  constructor({ apiKey, baseUrl }: ModelSettings) {
    const url = new URL(baseUrl ?? OPENAI_URL);
    super({
      // The SDK adds its path to the end of this, so a query goes apart. Azure's portal shows the whole endpoint.
      baseURL: url.origin + url.pathname.replace(/\/chat\/completions\/?$/, ''),
      defaultQuery: Object.fromEntries(url.searchParams),
      // It insists on a key. The header that would carry this one is removed below.
      apiKey: apiKey ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      fetch: leanFetch,
      logLevel: 'off',
      maxRetries: 0,
      timeout: SDK_TIMEOUT_MS,
    });
    // Set here because the constructor merges OPENAI_CUSTOM_HEADERS into whatever it is given.
    this._options.defaultHeaders = { ...keyHeaders(apiKey, url), [MODEL_CALL_HEADER]: '1' };
  }

  async streamChat(body: Body, signal: AbortSignal, onChunk: ChunkReader): Promise<void> {
    return readChunks(await this.chat.completions.create(body, { signal }).asResponse(), onChunk);
  }

  /** The SDK keeps only a body's `error` field. Some servers use a list, or put the message at the top. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    const first = listOf(body)[0] ?? body;
    return super.makeStatusError(status, { error: objectOf(first).error ?? first }, message, headers);
  }
}

/** Some of Azure's services read a key from `api-key` and others as a bearer, so it gets both, as from its own SDK. */
function keyHeaders(apiKey: string | undefined, url: URL): Record<string, string | null> {
  if (apiKey === undefined) return { authorization: null };
  const isAzure = AZURE_HOST.test(url.hostname) || url.searchParams.has('api-version');
  return isAzure && !JWT.test(apiKey) ? { 'api-key': apiKey } : {};
}
