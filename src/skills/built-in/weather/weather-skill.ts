import { DateTime } from 'luxon';
import type { Clock } from '../../../runtime/clock';
import type { Skill, SkillResult } from '../../skill';
import { failed, parametersOf, text } from '../skill-parts';
import { MAX_WHEN_CHARS } from '../time/resolve-when';
import { MAX_PLACE_CHARS, type Place, findPlace } from './find-place';
import { forecastDays } from './forecast-days';
import { CREDIT, type Forecast, MAX_FORECAST_DAYS, type OpenMeteo } from './open-meteo';
import { UNIT_NAMES, daysOf, nameDay, describeCurrent, describeDay } from './describe-forecast';

export function weatherSkill(
  openMeteo: OpenMeteo,
  clock: Clock,
  defaultLocation: string | undefined,
): Skill<{ location?: string; when?: string }> {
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

    async run({ location, when = 'today' }, context) {
      const name = location?.trim() || defaultLocation;
      if (!name)
        return { ...failed('Which place do you want the weather for?'), details: { missing: 'location' } };
      const place = await findPlace(openMeteo, name, context);
      if (place.kind === 'failed') return failed(place.reason);
      const forecast = await openMeteo.forecast(place.value, context.signal);
      if (forecast.kind === 'failed') return failed(forecast.reason);
      return summarise(place.value, forecast.value, when, clock.now(), context.language);
    },
  };
}

function summarise(
  place: Place,
  forecast: Forecast,
  when: string,
  nowMs: number,
  language: string,
): SkillResult {
  const today = DateTime.fromMillis(nowMs + forecast.utc_offset_seconds * 1000, { zone: 'utc' }).startOf(
    'day',
  );
  const range = forecastDays(when, today, language);
  if (range.kind === 'unclear')
    return failed(range.question ?? `I couldn't work out a day from "${when}". Which day do you mean?`);
  if (range.last < today) return failed('I only have forecasts, not past weather.');
  const horizon = today.plus({ days: MAX_FORECAST_DAYS - 1 });
  if (range.first > horizon) return failed(`The forecast only covers the next ${MAX_FORECAST_DAYS} days.`);

  const units = new Intl.Locale(language).region === 'US' ? 'us' : 'metric';
  const first = DateTime.max(range.first, today);
  const days = daysOf(forecast, units).filter(({ date }) => {
    const day = DateTime.fromISO(date, { zone: 'utc' });
    return day >= first && day <= range.last;
  });
  const current = first.equals(today) ? describeCurrent(forecast, units) : '';
  if (!current && !days.some((day) => describeDay(day, units))) {
    return failed(`The weather service has no forecast for ${place.label} for that time.`);
  }
  const sentences = [
    `Weather for ${place.label}.`,
    current && `Now: ${current}.`,
    ...days.map((day) => `${nameDay(day.date, today)}: ${describeDay(day, units) || 'no forecast'}.`),
    range.last > horizon && 'The forecast goes no further.',
  ];
  const max_wind = `${days.map(({ wind }) => wind ?? '?').join(', ')} ${UNIT_NAMES[units].wind}`;
  return {
    status: 'success',
    summary: sentences.filter(Boolean).join(' '),
    details: { place: place.label, units: UNIT_NAMES[units], days, max_wind, credit: CREDIT },
  };
}
