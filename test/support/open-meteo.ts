import { once } from 'node:events';
import { type Server, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { DateTime } from 'luxon';

type Endpoint = 'geocoding' | 'forecast';

/** The statuses come with Open-Meteo's error body. The last three apply to forecasts only. */
export type Fault =
  | 400
  | 429
  | 503
  | 'broken_json'
  | 'wrong_shape'
  | 'oversized'
  | 'hang_up'
  | 'stalled_body'
  | 'null_values'
  | 'null_temperatures'
  | 'unknown_code';

const place = (
  name: string,
  admin1: string | undefined,
  country: string,
  code: string,
  timezone: string,
  latitude: number,
) => ({ name, admin1, country, country_code: code, timezone, latitude, longitude: 10 });

/** Best known first. The latitudes are made up, and tell the places apart in a forecast request. */
const PLACES = [
  place('Oslo', 'Oslo', 'Norway', 'NO', 'Europe/Oslo', 60),
  place('Paris', 'Île-de-France', 'France', 'FR', 'Europe/Paris', 49),
  place('Paris', 'Texas', 'United States', 'US', 'America/Chicago', 34),
  place('Wellington', 'Wellington', 'New Zealand', 'NZ', 'Pacific/Auckland', -41),
  place('Santa Fe', 'Santa Fe', 'Argentina', 'AR', 'America/Argentina/Cordoba', -32),
  place('Santa Fe', 'New Mexico', 'United States', 'US', 'America/Denver', 36),
  ...Array.from({ length: 99 }, (_, n) => ({
    ...place('Springfield', `State ${n}`, 'United States', 'US', 'America/Chicago', 40),
    postcodes: Array<string>(200).fill('00000'),
  })),
  place('Springfield', 'Vermont', 'United States', 'US', 'America/New_York', 43),
  { name: 'Nullhaven', latitude: 1, longitude: 1 },
];

/** One more for every stand-in of this process. */
export function addPlace(name: string) {
  PLACES.push(place(name, name, 'Norway', 'NO', 'Europe/Oslo', 70 + PLACES.length / 100));
}

const MAX_FORECAST_DAYS = 16;
/** Light rain, clear, snow, and round again. */
const DAILY_CODES = [61, 0, 73];

/**
 * Open-Meteo on loopback. Everywhere it is 4°C and overcast now; today has light rain and 2 to 7°C, and each
 * day after is a degree warmer.
 */
export class OpenMeteoStandIn {
  readonly requests: { endpoint: Endpoint; query: Record<string, string> }[] = [];
  /** Set one to have every request to that endpoint go wrong, until `reset`. */
  faults: Partial<Record<Endpoint, Fault>> = {};
  /** How long a forecast takes. */
  delayMs = 0;
  /** Forecast requests that are being held, and whose client is still waiting. */
  private readonly held = new Map<ServerResponse, () => void>();
  private holding = false;
  private readonly server: Server = createServer((request, response) =>
    this.receive(request.url ?? '', response),
  );

  private constructor(private readonly now: () => number) {}

  static async start({ now = () => Date.now() }: { now?: () => number } = {}) {
    const standIn = new OpenMeteoStandIn(now);
    await once(standIn.server.listen(0, '127.0.0.1'), 'listening');
    return standIn;
  }

  get env() {
    const origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return { WEATHER_URL: `${origin}/v1/forecast`, GEOCODING_URL: `${origin}/v1/search` };
  }

  /** How many held requests are still open. */
  get waiting() {
    return this.held.size;
  }

  /** Keeps forecast requests open until the returned function is called. */
  hold() {
    this.holding = true;
    return () => this.release();
  }

  reset() {
    this.release();
    this.requests.length = 0;
    this.faults = {};
  }

  async close() {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private release() {
    this.holding = false;
    for (const answer of this.held.values()) answer();
    this.held.clear();
  }

  private receive(path: string, response: ServerResponse) {
    const url = new URL(path, 'http://127.0.0.1');
    const endpoint = url.pathname === '/v1/search' ? 'geocoding' : 'forecast';
    const query = Object.fromEntries(url.searchParams);
    this.requests.push({ endpoint, query });
    const answer = () => {
      const fault = this.faults[endpoint];
      send(
        response,
        fault,
        path,
        endpoint === 'geocoding' ? search(query) : forecast(query, this.now(), fault),
      );
    };
    if (endpoint === 'forecast' && this.holding) {
      this.held.set(response, answer);
      response.on('close', () => this.held.delete(response));
    } else if (endpoint === 'forecast' && this.delayMs > 0) setTimeout(answer, this.delayMs);
    else answer();
  }
}

function send(response: ServerResponse, fault: Fault | undefined, path: string, body: object) {
  const status = typeof fault === 'number' ? fault : 'error' in body ? 400 : 200;
  const json = JSON.stringify(body);
  response.writeHead(status, { 'content-type': 'application/json' });
  if (typeof fault === 'number')
    response.end(JSON.stringify({ error: true, reason: `Cannot serve ${path}` }));
  else if (fault === 'broken_json') response.end(json.slice(0, -5));
  else if (fault === 'wrong_shape') response.end('{"results":"none","daily":[]}');
  else if (fault === 'oversized') response.end(json + ' '.repeat(1_000_000));
  else if (fault === 'hang_up') response.destroy();
  else if (fault === 'stalled_body') response.write(json.slice(0, 5));
  else response.end(json);
}

function search({ name = '', count = '10' }: Partial<Record<string, string>>) {
  const results = PLACES.filter((each) => each.name.toLowerCase() === name.toLowerCase()).slice(
    0,
    Number(count),
  );
  return { ...(results.length > 0 && { results }), generationtime_ms: 0.1 };
}

function forecast(query: Partial<Record<string, string>>, nowMs: number, fault: Fault | undefined) {
  const length = Number(query.forecast_days ?? 7);
  if (length > MAX_FORECAST_DAYS) return { error: true, reason: 'Forecast days is invalid.' };
  const found = PLACES.find(({ latitude }) => latitude === Number(query.latitude));
  const timezone = query.timezone === 'auto' && found && 'timezone' in found ? found.timezone : 'GMT';
  const now = DateTime.fromMillis(nowMs, { zone: timezone });

  const reading = (name: string, value: number) => {
    if (fault === 'null_values' || (fault === 'null_temperatures' && name.startsWith('temperature')))
      return null;
    return fault === 'unknown_code' && name === 'weather_code' ? 42 : value;
  };
  const days = Array.from({ length }, (_, day) => day);
  const daily: Record<string, (day: number) => number> = {
    weather_code: (day) => DAILY_CODES[day % DAILY_CODES.length]!,
    temperature_2m_min: (day) => 2.2 + day,
    temperature_2m_max: (day) => 6.8 + day,
    precipitation_probability_max: (day) => (day % DAILY_CODES.length === 1 ? 0 : 80),
    wind_speed_10m_max: () => 16,
  };
  const current: Record<string, number> = { temperature_2m: 4.1, weather_code: 3 };
  /** Only what was asked for is sent. */
  const asked = <T>(
    names: string | undefined,
    values: Record<string, T>,
    read: (name: string, value: T) => unknown,
  ) =>
    Object.fromEntries(
      Object.entries(values)
        .filter(([name]) => names?.split(',').includes(name))
        .map(([name, value]) => [name, read(name, value)]),
    );

  return {
    timezone,
    utc_offset_seconds: now.offset * 60,
    current: asked(query.current, current, reading),
    daily: {
      time: days.map((day) => now.plus({ days: day }).toISODate()),
      ...asked(query.daily, daily, (name, value) => days.map((day) => reading(name, value(day)))),
    },
  };
}
