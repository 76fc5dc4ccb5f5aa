import { DateTime } from 'luxon';
import { ENGLISH, type Sentences } from '../../../../config/sentences';
import type { Clock } from '../../../runtime/clock';
import type { OwnSkill } from '../../own-skill';
import type { SkillResult } from '../../skill';
import { failed, parametersOf, text } from '../skill-parts';
import { MAX_WHEN_CHARS } from '../time/resolve-when';
import { MAX_PLACE_CHARS, type Place, findPlace } from './find-place';
import { forecastDays } from './forecast-days';
import { CREDIT, type Forecast, MAX_FORECAST_DAYS, type OpenMeteo } from './open-meteo';
import { UNIT_NAMES, dayLine, daysOf, describeCurrent, describeDay } from './describe-forecast';

export function weatherSkill(
  openMeteo: OpenMeteo,
  clock: Clock,
  defaultLocation: string | undefined,
): OwnSkill<{ location?: string; when?: string }> {
  return {
    id: 'weather.forecast',
    description: `The weather now or in the next ${MAX_FORECAST_DAYS} days.`,
    parameters: parametersOf({
      location: text(MAX_PLACE_CHARS, 'A town, such as Paris, Texas; omit if unknown'),
      when: text(MAX_WHEN_CHARS, 'Such as tomorrow, or Monday to Wednesday; omit for today'),
    }),
    effect: 'read',
    defaultPolicy: 'allow',
    // The summary has the rest.
    detailsForModels: ['max_wind', 'missing'],

    describe({ location, when }, _language, sentences) {
      const details = [location, when].filter(Boolean).join(', ');
      return sentences.say(details ? 'action_weather_for' : 'action_weather', { details });
    },

    async run({ location, when = 'today' }, context, sentences) {
      const name = location?.trim() || defaultLocation;
      if (!name) return { ...failed(sentences.say('weather_where')), details: { missing: 'location' } };
      const place = await findPlace(openMeteo, name, context);
      if (place.kind === 'failed') return failed(place.reason(sentences));
      const forecast = await openMeteo.forecast(place.value, context.signal);
      if (forecast.kind === 'failed') return failed(forecast.reason(sentences));
      return summarise(place.value, forecast.value, when, clock.now(), context.language, sentences);
    },
  };
}

function summarise(
  place: Place,
  forecast: Forecast,
  when: string,
  nowMs: number,
  language: string,
  sentences: Sentences,
): SkillResult {
  const today = DateTime.fromMillis(nowMs + forecast.utc_offset_seconds * 1000, { zone: 'utc' }).startOf(
    'day',
  );
  const range = forecastDays(when, today, language);
  if (range.kind === 'unclear')
    return failed(range.question?.(sentences) ?? sentences.say('day_unclear', { words: when }));
  if (range.last < today) return failed(sentences.say('weather_past'));
  const horizon = today.plus({ days: MAX_FORECAST_DAYS - 1 });
  if (range.first > horizon) return failed(sentences.say('weather_too_far', { limit: MAX_FORECAST_DAYS }));

  const units = new Intl.Locale(language).region === 'US' ? 'us' : 'metric';
  const first = DateTime.max(range.first, today);
  const days = daysOf(forecast, units).filter(({ date }) => {
    const day = DateTime.fromISO(date, { zone: 'utc' });
    return day >= first && day <= range.last;
  });
  const current = first.equals(today) ? describeCurrent(forecast, units, sentences) : '';
  if (!current && !days.some((day) => describeDay(day, units, sentences))) {
    return failed(sentences.say('weather_missing', { place: place.label }));
  }
  const lines = [
    sentences.say('weather_for', { place: place.label }),
    current && sentences.say('weather_now', { readings: current }),
    ...days.map((day) => dayLine(day, today, units, sentences)),
    range.last > horizon && sentences.say('weather_no_further'),
  ];
  const inEnglish = days.map((day) => ({
    ...day,
    conditions: day.conditions && ENGLISH.say(day.conditions),
  }));
  const max_wind = `${days.map(({ wind }) => wind ?? '?').join(', ')} ${UNIT_NAMES[units].wind}`;
  return {
    status: 'success',
    summary: lines.filter(Boolean).join(' '),
    details: { place: place.label, units: UNIT_NAMES[units], days: inEnglish, max_wind, credit: CREDIT },
  };
}
