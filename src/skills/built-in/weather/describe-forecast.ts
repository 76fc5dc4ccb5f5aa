import { DateTime } from 'luxon';
import type { SentenceKey, Sentences } from '../../../../config/sentences';
import { describeDate } from '../time/describe-date';
import type { Forecast } from './open-meteo';

export type Units = 'metric' | 'us';

/** One day as the person is told it. A reading that the service does not have is null. */
export interface DayForecast {
  readonly date: string;
  readonly conditions: SentenceKey | null;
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
const CONDITIONS: Readonly<Record<number, SentenceKey>> = {
  0: 'sky_clear',
  1: 'sky_mainly_clear',
  2: 'sky_partly_cloudy',
  3: 'sky_overcast',
  45: 'sky_fog',
  48: 'sky_freezing_fog',
  51: 'sky_light_drizzle',
  53: 'sky_drizzle',
  55: 'sky_heavy_drizzle',
  56: 'sky_freezing_drizzle',
  57: 'sky_heavy_freezing_drizzle',
  61: 'sky_light_rain',
  63: 'sky_rain',
  65: 'sky_heavy_rain',
  66: 'sky_freezing_rain',
  67: 'sky_heavy_freezing_rain',
  71: 'sky_light_snow',
  73: 'sky_snow',
  75: 'sky_heavy_snow',
  77: 'sky_snow_grains',
  80: 'sky_light_showers',
  81: 'sky_showers',
  82: 'sky_violent_showers',
  85: 'sky_snow_showers',
  86: 'sky_heavy_snow_showers',
  95: 'sky_thunderstorms',
  96: 'sky_thunderstorms_with_hail',
  99: 'sky_thunderstorms_with_heavy_hail',
};

type Reading = number | null | undefined;

function degrees(celsius: Reading, units: Units): number | null {
  if (typeof celsius !== 'number') return null;
  return Math.round(units === 'us' ? celsius * 1.8 + 32 : celsius) || 0;
}

const conditionsOf = (code: Reading): SentenceKey | null => CONDITIONS[code ?? -1] ?? null;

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
  sentences: Sentences,
): string {
  const unit = UNIT_NAMES[units].temperature;
  return [
    conditions && sentences.say(conditions),
    low !== null && high !== null && sentences.say('weather_range', { low, high: `${high}${unit}` }),
    low === null && high !== null && sentences.say('weather_high', { high: `${high}${unit}` }),
    low !== null && high === null && sentences.say('weather_low', { low: `${low}${unit}` }),
    chance !== null && sentences.say('weather_chance', { percent: chance }),
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeCurrent({ current }: Forecast, units: Units, sentences: Sentences): string {
  const conditions = conditionsOf(current?.weather_code);
  const temperature = degrees(current?.temperature_2m, units);
  return [
    temperature !== null && `${temperature}${UNIT_NAMES[units].temperature}`,
    conditions && sentences.say(conditions),
  ]
    .filter(Boolean)
    .join(', ');
}

/** Such as "Tomorrow: light rain, 2 to 7°C." */
export function dayLine(forecast: DayForecast, today: DateTime, units: Units, sentences: Sentences): string {
  const day = DateTime.fromISO(forecast.date, { zone: 'utc' });
  const key = (['weather_today', 'weather_tomorrow'] as const)[day.diff(today, 'days').days] ?? 'weather_on';
  return sentences.say(key, {
    date: describeDate(day, sentences, { weekday: true }),
    readings: describeDay(forecast, units, sentences) || sentences.say('weather_no_readings'),
  });
}
