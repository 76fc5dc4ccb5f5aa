import { IANAZone } from 'luxon';

/** People say "EST" all year round, and mean the local time there. */
const SPOKEN_ZONES: Readonly<Record<string, readonly string[]>> = {
  UTC: ['utc', 'gmt', 'zulu', 'greenwich mean'],
  'America/New_York': ['eastern', 'est', 'edt', 'et', 'east coast'],
  'America/Chicago': ['central', 'cst', 'cdt', 'ct'],
  'America/Denver': ['mountain', 'mst', 'mdt', 'mt'],
  'America/Los_Angeles': ['pacific', 'pst', 'pdt', 'pt', 'west coast'],
  'Europe/Berlin': ['central european', 'cet', 'cest'],
  'Europe/London': ['uk', 'british', 'bst'],
};

/** Better known as other places than the ones that gave these zones their names. */
const MISLEADING_CITIES =
  /^(?:cordoba|san juan|san luis|la rioja|merida|center|davis|casey|wake|easter|christmas|norfolk|chatham|stanley|palmer)$/;
/** Node.js lists these under their former names. */
const RENAMED_ZONES = ['Asia/Kolkata', 'Asia/Kathmandu', 'Asia/Yangon', 'Asia/Ho_Chi_Minh', 'Europe/Kyiv'];

const cityOf = (zone: string): string => zone.replace(/.*\//, '').replaceAll('_', ' ').toLowerCase();

const ZONES = new Map([
  ...[...Intl.supportedValuesOf('timeZone'), ...RENAMED_ZONES]
    .map((zone) => [cityOf(zone), zone] as const)
    .filter(([city]) => !MISLEADING_CITIES.test(city)),
  ...Object.entries(SPOKEN_ZONES).flatMap(([zone, names]) => names.map((name) => [name, zone] as const)),
]);

/** The zone for an IANA name, a city that one is named after, or a spoken name such as "Pacific time". */
export function zoneNamed(place: string): string | undefined {
  if (place.includes('/')) return IANAZone.isValidZone(place) ? spelling(place) : undefined;
  const name = place
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/^the | (?:standard|daylight|time ?zone|time|zone)\b/g, '');
  return ZONES.get(name.trim());
}

/** Zone names ignore case, and Luxon caches each spelling for ever, so it is given only one. */
function spelling(zone: string): string {
  const listed = ZONES.get(cityOf(zone));
  if (listed?.toLowerCase() === zone.toLowerCase()) return listed;
  return new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone;
}
