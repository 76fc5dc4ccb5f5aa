import type { SkillContext } from '../../skill';
import type { Answer, GeocodedPlace, OpenMeteo } from './open-meteo';

export const MAX_PLACE_CHARS = 120;
/** "Santa Fe New Mexico" is found at the third try. */
const MAX_SEARCHES = 3;
const PLACES_FOR_A_NAME = 10;
/** The most that the service gives. The best known come first, so a small namesake can be far down. */
const PLACES_TO_FILTER = 100;

export interface Place extends GeocodedPlace {
  /** Says which place of that name it is, such as "Paris, Texas, United States". */
  readonly label: string;
}

const COUNTRIES = new Intl.DisplayNames('en', { type: 'region' });
const US_STATES =
  'al alabama,ak alaska,az arizona,ar arkansas,ca california,co colorado,ct connecticut,de delaware,' +
  'dc district of columbia,fl florida,ga georgia,hi hawaii,id idaho,il illinois,in indiana,ia iowa,ks kansas,' +
  'ky kentucky,la louisiana,me maine,md maryland,ma massachusetts,mi michigan,mn minnesota,ms mississippi,' +
  'mo missouri,mt montana,ne nebraska,nv nevada,nh new hampshire,nj new jersey,nm new mexico,ny new york,' +
  'nc north carolina,nd north dakota,oh ohio,ok oklahoma,or oregon,pa pennsylvania,ri rhode island,' +
  'sc south carolina,sd south dakota,tn tennessee,tx texas,ut utah,vt vermont,va virginia,wa washington,' +
  'wv west virginia,wi wisconsin,wy wyoming';
const SHORT_NAMES = new Map([
  ...US_STATES.split(',').map((entry) => [entry.slice(0, 2), entry.slice(3)] as const),
  ['usa', 'us'],
  ['america', 'us'],
  ['uk', 'gb'],
  ['uae', 'ae'],
]);

/** The service matches a bare name only, so the region or country after it is matched here. */
export async function findPlace(
  openMeteo: OpenMeteo,
  words: string,
  { language, signal }: SkillContext,
): Promise<Answer<Place>> {
  for (const [name = '', ...regions] of readings(words)) {
    const count = regions.length > 0 ? PLACES_TO_FILTER : PLACES_FOR_A_NAME;
    const answer = await openMeteo.search(name, new Intl.Locale(language).language, count, signal);
    if (answer.kind === 'failed') return answer;
    const fitting = answer.value.filter((place) => regions.every((region) => liesIn(place, region)));
    const place = fitting.find((candidate) => fold(candidate.name) === fold(name)) ?? fitting[0];
    if (place) {
      const label = [...new Set([place.name, place.admin1, place.country])].filter(Boolean).join(', ');
      return { kind: 'found', value: { ...place, label } };
    }
  }
  return {
    kind: 'failed',
    reason: (sentences) => sentences.say('place_not_found', { place: words }),
  };
}

/** Ways to take the words as a name followed by its regions, likeliest first. */
function readings(words: string): string[][] {
  const parts = words.split(',').flatMap((part) => part.trim() || []);
  if (parts.length !== 1) return parts.length > 1 ? [parts] : [];
  const all = parts.join('').split(/\s+/);
  return all
    .slice(0, MAX_SEARCHES)
    .map((_, cut) =>
      [all.slice(0, all.length - cut).join(' '), all.slice(all.length - cut).join(' ')].filter(Boolean),
    );
}

function liesIn(place: GeocodedPlace, region: string): boolean {
  const names = [fold(region), SHORT_NAMES.get(fold(region))];
  const english = /^[A-Z]{2}$/.test(place.country_code ?? '')
    ? COUNTRIES.of(place.country_code ?? '')
    : undefined;
  return [place.admin1, place.admin2, place.country, place.country_code, english].some(
    (area) => area !== undefined && names.includes(fold(area)),
  );
}

function fold(name: string): string {
  return name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[\p{M}.]|^the /gu, '')
    .replaceAll('-', ' ');
}
