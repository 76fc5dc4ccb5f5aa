import { DateTime } from 'luxon';
import type { Forecast } from './open-meteo';

export type Units = 'metric' | 'us';

/** One day as the person is told it. A reading that the service does not have is null. */
export interface DayForecast {
  readonly date: string;
  readonly conditions: string | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly precipitation_chance: number | null;
  readonly wind: number | null;
}

export const UNIT_NAMES = {
  metric: { temperature: '°C', wind: 'km/h' },
  us: { temperature: '°F', wind: 'mph' },
} as const;
const KM_PER_MILE = 1.609344;

/** WMO weather codes. */
const CONDITIONS: Readonly<Record<number, string>> = {
  0: 'clear',
  1: 'mainly clear',
  2: 'partly cloudy',
  3: 'overcast',
  45: 'fog',
  48: 'freezing fog',
  51: 'light drizzle',
  53: 'drizzle',
  55: 'heavy drizzle',
  56: 'freezing drizzle',
  57: 'heavy freezing drizzle',
  61: 'light rain',
  63: 'rain',
  65: 'heavy rain',
  66: 'freezing rain',
  67: 'heavy freezing rain',
  71: 'light snow',
  73: 'snow',
  75: 'heavy snow',
  77: 'snow grains',
  80: 'light showers',
  81: 'showers',
  82: 'violent showers',
  85: 'snow showers',
  86: 'heavy snow showers',
  95: 'thunderstorms',
  96: 'thunderstorms with hail',
  99: 'thunderstorms with heavy hail',
};

type Reading = number | null | undefined;

function degrees(celsius: Reading, units: Units): number | null {
  if (typeof celsius !== 'number') return null;
  return Math.round(units === 'us' ? celsius * 1.8 + 32 : celsius) || 0;
}

const conditionsOf = (code: Reading): string | null => CONDITIONS[code ?? -1] ?? null;

export function daysOf({ daily }: Forecast, units: Units): DayForecast[] {
  return daily.time.map((date, index) => {
    const wind = daily.wind_speed_10m_max?.[index] ?? null;
    return {
      date,
      conditions: conditionsOf(daily.weather_code?.[index]),
      low: degrees(daily.temperature_2m_min?.[index], units),
      high: degrees(daily.temperature_2m_max?.[index], units),
      precipitation_chance: daily.precipitation_probability_max?.[index] ?? null,
      wind: wind === null ? null : Math.round(units === 'us' ? wind / KM_PER_MILE : wind),
    };
  });
}

/** Such as "light rain, 2 to 7°C, 80% chance of precipitation". Empty when nothing is known. */
export function describeDay(
  { conditions, low, high, precipitation_chance: chance }: DayForecast,
  units: Units,
): string {
  const range =
    low === null ? high !== null && `high ${high}` : high === null ? `low ${low}` : `${low} to ${high}`;
  return [
    conditions,
    range && range + UNIT_NAMES[units].temperature,
    chance !== null && `${chance}% chance of precipitation`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeCurrent({ current }: Forecast, units: Units): string {
  const temperature = degrees(current?.temperature_2m, units);
  return [
    temperature !== null && `${temperature}${UNIT_NAMES[units].temperature}`,
    conditionsOf(current?.weather_code),
  ]
    .filter(Boolean)
    .join(', ');
}

export function nameDay(date: string, today: DateTime): string {
  const day = DateTime.fromISO(date, { zone: 'utc', locale: 'en' });
  return ['Today', 'Tomorrow'][day.diff(today, 'days').days] ?? day.toFormat('cccc d MMMM');
}
