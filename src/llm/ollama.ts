import type { ModelSettings } from '../../config/settings/model';
import { type Clock, withDeadline } from '../runtime/clock';
import { listOf, objectOf, textOf } from './json';
import { leanFetch } from './lean-fetch';

/** In every chunk that Ollama sends. */
export const OLLAMA_FINGERPRINT = 'fp_ollama';
/** On a machine with no large graphics card. */
export const OLLAMA_DEFAULT_CONTEXT_TOKENS = 4096;
const TIMEOUT_MS = 2000;

/**
 * Ollama never refuses a prompt that is too long: it drops messages, the person's latest too. So it is asked
 * for the context of the model that it has loaded.
 */
export async function ollamaContext(
  model: string,
  settings: ModelSettings,
  clock: Clock,
): Promise<number | undefined> {
  const { baseUrl = '', apiKey } = settings;
  try {
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/(?:\/v1)?\/*$/, '/api/ps');
    const headers = new Headers(apiKey === undefined ? {} : { authorization: `Bearer ${apiKey}` });
    const body = await withDeadline(clock, TIMEOUT_MS, async (signal) =>
      (await leanFetch(url, { method: 'GET', headers, signal })).text(),
    );
    const loaded = listOf(objectOf(JSON.parse(body)).models).map(objectOf);
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    const tokens = loaded.find(({ name }) => names.includes(textOf(name).toLowerCase()))?.context_length;
    return typeof tokens === 'number' && tokens > 0 ? tokens : undefined;
  } catch {
    return undefined;
  }
}
