import { DateTime } from 'luxon';
import type { Clock } from '../../../runtime/clock';
import type { OwnSkill } from '../../own-skill';
import type { SkillResult } from '../../skill';
import { failed, parametersOf, text } from '../skill-parts';
import { CREDIT, type OpenMeteo } from '../weather/open-meteo';
import { MAX_PLACE_CHARS, findPlace } from '../weather/find-place';
import { describeDate, describeTime } from './describe-date';
import { otherTime } from './other-time';
import { MAX_WHEN_CHARS } from './resolve-when';
import { zoneNamed } from './zone-named';

const SUMMARIES = {
  now: ['clock_now', 'clock_now_there'],
  instant: ['clock_then', 'clock_then_there'],
  day: ['clock_day', 'clock_day_there'],
} as const;

export function clockSkill(
  clock: Clock,
  openMeteo: OpenMeteo,
): OwnSkill<{ location?: string; when?: string }> {
  return {
    id: 'clock.now',
    description: 'The current date and time.',
    parameters: parametersOf({
      location: text(MAX_PLACE_CHARS, 'A place or IANA zone; omit for local time'),
      when: text(MAX_WHEN_CHARS, 'Another day, as said'),
    }),
    effect: 'read',
    defaultPolicy: 'allow',
    detailsForModels: [],

    describe({ location, when }, _language, sentences) {
      const details = [location, when].filter(Boolean).join(', ');
      return sentences.say(details ? 'action_clock_for' : 'action_clock', { details });
    },

    async run({ location, when = '' }, context, sentences) {
      function tell(zone: string, place?: string, details?: object): SkillResult {
        const now = DateTime.fromMillis(clock.now(), { zone });
        if (!now.isValid) return failed(sentences.say('clock_unknown_zone', { place: place ?? zone }));
        const asked = otherTime(when, now, context.language);
        if (asked.kind === 'unclear')
          return failed(asked.question?.(sentences) ?? sentences.say('day_unclear', { words: when }));
        const values = {
          time: describeTime(asked.time),
          date: describeDate(asked.time, sentences, { weekday: true, year: true }),
          place: place ?? '',
        };
        return {
          status: 'success',
          summary: sentences.say(SUMMARIES[asked.kind][place ? 1 : 0], values),
          details: { time: now.toISO(), timezone: zone, ...details },
        };
      }

      const name = location?.trim();
      if (!name) return tell(context.timezone);
      const zone = zoneNamed(name);
      if (zone) return tell(zone, name.includes('/') || zone === 'UTC' ? zone : `${name} (${zone})`);
      const found = await findPlace(openMeteo, name, context);
      if (found.kind === 'failed') return failed(found.reason(sentences));
      return tell(found.value.timezone ?? 'unknown', found.value.label, { credit: CREDIT });
    },
  };
}
