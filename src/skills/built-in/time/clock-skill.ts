import { DateTime } from 'luxon';
import type { Clock } from '../../../runtime/clock';
import type { Skill, SkillResult } from '../../skill';
import { failed, parametersOf, text } from '../skill-parts';
import { CREDIT, type OpenMeteo } from '../weather/open-meteo';
import { MAX_PLACE_CHARS, findPlace } from '../weather/find-place';
import { zoneNamed } from './zone-named';

export function clockSkill(clock: Clock, openMeteo: OpenMeteo): Skill<{ location?: string }> {
  function tell(zone: string, where: string, details?: object): SkillResult {
    const now = DateTime.fromMillis(clock.now(), { zone, locale: 'en' });
    if (!now.isValid) return failed(`I don't know the time zone${where}.`);
    return {
      status: 'success',
      summary: `It is ${now.toFormat("HH:mm 'on' cccc d MMMM yyyy")}${where}.`,
      details: { time: now.toISO(), timezone: zone, ...details },
    };
  }

  return {
    id: 'clock.now',
    description: 'The current date and time.',
    parameters: parametersOf({
      location: text(MAX_PLACE_CHARS, 'A place or IANA zone; omit for local time'),
    }),
    effect: 'read',
    defaultPolicy: 'allow',
    detailsForModels: [],

    async run({ location }, context) {
      const name = location?.trim();
      if (!name) return tell(context.timezone, '');
      const zone = zoneNamed(name);
      if (zone)
        return tell(zone, name.includes('/') || zone === 'UTC' ? ` in ${zone}` : ` in ${name} (${zone})`);
      const found = await findPlace(openMeteo, name, context);
      if (found.kind === 'failed') return failed(found.reason);
      return tell(found.value.timezone ?? 'unknown', ` in ${found.value.label}`, { credit: CREDIT });
    },
  };
}
