import { forLanguage } from '../../../reflex/words/language';

/** Titles, initials and the like, in any language. */
const COMMON = String.raw`Mrs?|Ms|Dr|Prof|St|Mt|Sra?|Sig|Dott|Mme|vs|e\.g|i\.e|\p{Lu}`;
/** "3." for "third". */
const ORDINAL = String.raw`\d{1,3}`;
const WITH_ORDINALS = 'cs da et fi hr hu is lv nb nn no pl sk sl sr tr'.split(' ');

const ABBREVIATIONS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(WITH_ORDINALS.map((language) => [language, ORDINAL])),
  de: String.raw`${ORDINAL}|\p{Ll}|bzw|bspw|ca|evtl|ggf|inkl|max|mind|sog|vgl|zzgl|Abs|Fr|Hr|Mio|Mrd|Nr|Tel|\p{L}*[Ss]tr|Jan|Feb|Aug|Sept?|Okt|Nov|Dez`,
  es: 'Av|Avda|Dña|Dra|EE|Ing|Lic|Srta|Uds?|aprox|ej|núm|p|pág|tel',
  fr: 'MM|Me|Mlle|Pr|Ste|av|bd|cf|env|ex|p|tél',
  it: 'Avv|Geom|Ing|On|ca|es|n|p|pag|tel',
  pt: 'Av|Dra|Eng|Exm[ao]|Profa|Srta|aprox|ex|p|pág|tel',
};

/** The second choice is the "2." of a run of steps. */
const endingIn = (words: string): RegExp =>
  new RegExp(String.raw`(?:(?:^|[\s.*_\p{Ps}\p{Pi}])(?:${words})|(?:^|[:.#]\s)[*_]*\d\d?)\.\s+$`, 'u');

const IN_ANY_LANGUAGE = endingIn(COMMON);
const BY_LANGUAGE = new Map(
  Object.entries(ABBREVIATIONS).map(([language, words]) => [language, endingIn(`${COMMON}|${words}`)]),
);

/** Whether the text ends in a full stop that ends no sentence, though the segmenter takes it for one. */
export function isFalseEnd(text: string, language = 'und'): boolean {
  return (forLanguage(BY_LANGUAGE, language) ?? IN_ANY_LANGUAGE).test(text);
}
