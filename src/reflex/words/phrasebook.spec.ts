import { loadPacks } from '../../../config/packs';
import type { Reaction } from '../reading';
import { phraseFor } from './phrasebook';

const packs = loadPacks();
const NEUTRAL: Reaction[] = ['request', 'filler', 'pause', 'cancel'];

it.each<[string, Reaction[]]>([
  ['en', [...NEUTRAL, 'good_news', 'bad_news']],
  ...['es', 'fr', 'de', 'it', 'pt'].map((language): [string, Reaction[]] => [language, NEUTRAL]),
])('never says the same thing twice running in %s', (language, reactions) => {
  for (const reaction of reactions) {
    const said = Array.from({ length: 10 }, (_, nth) => phraseFor(packs, reaction, language, nth));
    expect(said).not.toContain(null);
    expect(said.filter((phrase, nth) => phrase === said[nth - 1])).toEqual([]);
  }
});

it('falls back from a region to its language', () => {
  expect(phraseFor(packs, 'request', 'pt-BR', 0)).toBe('um momento');
});

it('has no words for a language with no pack, and no feelings where tone is not read', () => {
  expect([phraseFor(packs, 'filler', 'ja', 0), phraseFor(packs, 'good_news', 'es', 0)]).toEqual([null, null]);
});
