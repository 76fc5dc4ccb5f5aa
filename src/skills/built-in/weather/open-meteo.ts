import { Injectable } from '@nestjs/common';
import Ajv, { type ValidateFunction } from 'ajv';
import type { SentenceKey, Wording } from '../../../../config/sentences';
import { SkillSettings } from '../../../../config/settings/skills';
import { objectOf } from '../../../llm/json';
import { Clock, withDeadline } from '../../../runtime/clock';
import { Log } from '../../../runtime/log';
import { fetchWithProxy } from '../../../runtime/proxy';
import { RecentMap } from '../../../runtime/recent-map';
import { parseJson } from '../../../runtime/stored-json';

export const CREDIT = 'Weather data by Open-Meteo.com (https://open-meteo.com/), CC BY 4.0';
export const MAX_FORECAST_DAYS = 16;
export const CALL_TIMEOUT_MS = 8000;
export const CACHE_TTL_MS = 300_000;
export const MAX_CACHED_ANSWERS = 200;
/** A hundred places fit, each with its list of postcodes. */
const MAX_RESPONSE_BYTES = 524_288;
const MAX_LOGGED_REASON_CHARS = 200;

export type Answer<T> =
  { readonly kind: 'found'; readonly value: T } | { readonly kind: 'failed'; readonly reason: Wording };

/** Open-Meteo leaves out a field that is empty. */
export interface GeocodedPlace {
  readonly name: string;
  readonly latitude: number;
  readonly longitude: number;
  readonly timezone?: string;
  readonly admin1?: string;
  readonly admin2?: string;
  readonly country?: string;
  readonly country_code?: string;
}

const DAILY = [
  'weather_code',
  'temperature_2m_max',
  'temperature_2m_min',
  'precipitation_probability_max',
  'wind_speed_10m_max',
] as const;

export interface Forecast {
  readonly utc_offset_seconds: number;
  readonly current?: { readonly temperature_2m?: number | null; readonly weather_code?: number | null };
  /** Parallel arrays. */
  readonly daily: { readonly time: readonly string[] } & Partial<
    Record<(typeof DAILY)[number], readonly (number | null)[]>
  >;
}

// What is not read, such as postcodes, is dropped before an answer is cached.
const ajv = new Ajv({ removeAdditional: 'all' });
const object = (required: string[], properties: object): object => ({ type: 'object', required, properties });
const array = (items: object): object => ({ type: 'array', items });
const each = (names: readonly string[], schema: object): object =>
  Object.fromEntries(names.map((name) => [name, schema]));
const READING = { type: 'number', nullable: true };

const isSearch = ajv.compile<{ results?: GeocodedPlace[] }>(
  object([], {
    results: array(
      object(['name', 'latitude', 'longitude'], {
        ...each(['latitude', 'longitude'], { type: 'number' }),
        ...each(['name', 'timezone', 'admin1', 'admin2', 'country', 'country_code'], {
          type: 'string',
          maxLength: 200,
        }),
      }),
    ),
  }),
);
const isForecast = ajv.compile<Forecast>(
  object(['utc_offset_seconds', 'daily'], {
    utc_offset_seconds: { type: 'number', minimum: -86_400, maximum: 86_400 },
    current: object([], each(['temperature_2m', 'weather_code'], READING)),
    daily: object(['time'], { time: array({ type: 'string' }), ...each(DAILY, array(READING)) }),
  }),
);

/** The Open-Meteo client. Every failure is a sentence for the person; only an abort by the caller throws. */
@Injectable()
export class OpenMeteo {
  /** By URL. */
  private readonly cache = new RecentMap<string, { until: number; body: unknown }>(MAX_CACHED_ANSWERS);

  constructor(
    private readonly settings: SkillSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async search(
    name: string,
    language: string,
    count: number,
    signal: AbortSignal,
  ): Promise<Answer<readonly GeocodedPlace[]>> {
    const query = { name, count: String(count), language };
    const answer = await this.get(this.settings.geocodingUrl, query, isSearch, signal);
    return answer.kind === 'found' ? { kind: 'found', value: answer.value.results ?? [] } : answer;
  }

  forecast({ latitude, longitude }: GeocodedPlace, signal: AbortSignal): Promise<Answer<Forecast>> {
    const query = {
      latitude: String(latitude),
      longitude: String(longitude),
      timezone: 'auto',
      forecast_days: String(MAX_FORECAST_DAYS),
      current: 'temperature_2m,weather_code',
      daily: DAILY.join(','),
    };
    return this.get(this.settings.weatherUrl, query, isForecast, signal);
  }

  private async get<T>(
    endpoint: string,
    query: Record<string, string>,
    valid: ValidateFunction<T>,
    signal: AbortSignal,
  ): Promise<Answer<T>> {
    signal.throwIfAborted();
    const url = new URL(endpoint);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    if (this.settings.weatherApiKey) url.searchParams.set('apikey', this.settings.weatherApiKey);
    const cached = this.cache.get(url.href);
    if (cached && cached.until > this.clock.now()) return { kind: 'found', value: cached.body as T };

    const attempt = async (over: AbortSignal): Promise<Answer<T>> => {
      try {
        const response = await fetchWithProxy(url, { signal: over });
        const body = await readJson(response);
        if (!response.ok || objectOf(body).error) return this.refused(url, response.status, body);
        if (!valid(body))
          return this.fail(url, { cause: 'malformed or oversized answer' }, 'weather_service_unreadable');
        this.cache.set(url.href, { until: this.clock.now() + CACHE_TTL_MS, body });
        return { kind: 'found', value: body };
      } catch (error) {
        signal.throwIfAborted();
        if (over.aborted) return this.fail(url, { cause: 'timeout' }, 'weather_service_slow');
        // The code alone: an error's message may quote the URL, and the key with it.
        const cause = (error as { cause?: { code?: string } }).cause?.code ?? 'no connection';
        return this.fail(url, { cause }, 'weather_service_unreachable');
      }
    };
    return withDeadline(this.clock, CALL_TIMEOUT_MS, attempt, signal);
  }

  private refused(url: URL, status: number, body: unknown): Answer<never> {
    // The service's reason may quote the request: the place that someone asked about, or the key.
    const { reason } = objectOf(body);
    const key = this.settings.weatherApiKey;
    if (typeof reason === 'string' && !(key && (reason.includes(key) || /apikey=/i.test(reason)))) {
      this.log.debug({ reason: reason.slice(0, MAX_LOGGED_REASON_CHARS) }, 'Open-Meteo gave a reason');
    }
    if (status === 429) return this.fail(url, { status }, 'weather_service_busy');
    if (status >= 500) return this.fail(url, { status }, 'weather_service_down');
    return this.fail(url, { status }, 'weather_service_refused');
  }

  private fail(url: URL, fields: object, reason: SentenceKey): Answer<never> {
    this.log.warn({ endpoint: url.origin + url.pathname, ...fields }, 'A call to Open-Meteo failed');
    return { kind: 'failed', reason: (sentences) => sentences.say(reason) };
  }
}

/** Gives `undefined` for a body that is too long, or is not JSON. */
async function readJson(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return parseJson(Buffer.concat(chunks).toString());
}
