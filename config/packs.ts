import { isObject } from 'class-validator';
import { readJsonFile } from './json-file';
import de from './languages/de.json';
import deSentences from './languages/de.sentences.json';
import en from './languages/en.json';
import enSentences from './languages/en.sentences.json';
import enTone from './languages/en.tone.json';
import enWeights from './languages/en.weights.json';
import es from './languages/es.json';
import esSentences from './languages/es.sentences.json';
import fr from './languages/fr.json';
import frSentences from './languages/fr.sentences.json';
import it from './languages/it.json';
import itSentences from './languages/it.sentences.json';
import pt from './languages/pt.json';
import ptSentences from './languages/pt.sentences.json';
import { isLanguageTag } from './locale';
import { LISTS, type Lists, type Pack, type Packs, type SectionName, type ToneWeights } from './pack';
import { type Pattern, PatternError, parsePattern } from './pattern';
import { readSentences } from './read-sentences';
import { StartError } from './settings';

/** A pack as it is written: lists by section, `terms` and `sentences`. */
type Draft = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>;
type Complain = (entry: string, problem: string) => void;
/** Parses one text of a list. @throws PatternError */
type ReadEntry<Entry> = (text: string, entry: string) => Entry;

const SHIPPED: Readonly<Record<string, Draft>> = {
  en: { ...overlay(en, enTone), sentences: enSentences },
  es: { ...es, sentences: esSentences },
  fr: { ...fr, sentences: frSentences },
  de: { ...de, sentences: deSentences },
  it: { ...it, sentences: itSentences },
  pt: { ...pt, sentences: ptSentences },
};
const WEIGHTS = new Map<string, ToneWeights>([['en', enWeights]]);
const MAX_PHRASE_CHARACTERS = 200;

let shipped: Packs | undefined;

/**
 * The shipped packs, with each list or sentence that the admin's file names put in place of the shipped one.
 * @throws StartError naming the file and every bad entry.
 */
export function loadPacks(file?: string): Packs {
  return file === undefined ? (shipped ??= parsePacks()) : parsePacks(file);
}

function parsePacks(file?: string): Packs {
  const problems: string[] = [];
  const source = file === undefined ? 'the shipped packs' : `REFLEX_PACKS (${file})`;
  const complain: Complain = (entry, problem) => problems.push(`${source}: ${entry} ${problem}`);

  const drafts = new Map(Object.entries(SHIPPED));
  const given = file === undefined ? [] : readDrafts(file, complain);
  // Shorter tags first, so that pt-BR builds on the admin's pt.
  for (const [tag, draft] of given.sort(([a], [b]) => a.length - b.length)) {
    const base = drafts.get(tag) ?? drafts.get(languageOf(tag)) ?? {};
    drafts.set(tag, overlay(languageOf(tag) === 'en' ? base : withoutReusedOpeners(base, draft), draft));
  }
  const english = drafts.get('en')?.sentences;
  const packs = new Map([...drafts].map(([tag, draft]) => [tag, toPack(tag, draft, english, complain)]));
  if (problems.length > 0) throw new StartError(problems);
  return packs;
}

function readDrafts(file: string, complain: Complain): [tag: string, draft: Draft][] {
  const read = readJsonFile(file);
  if ('problem' in read) {
    complain('the file', `cannot be read as JSON: it ${read.problem}`);
    return [];
  }
  const content = read.json;
  if (!isObject(content)) {
    complain('the file', 'must hold an object of packs by language, such as {"en": {"phrases": {…}}}');
    return [];
  }
  return Object.entries(content).flatMap(([tag, draft]): [string, Draft][] => {
    if (!isLanguageTag(tag) || languageOf(tag).length > 3) {
      complain(JSON.stringify(tag), 'is not a language tag, such as en or pt-BR');
    } else if (!isObject(draft) || !Object.values(draft).every(isObject)) {
      complain(tag, 'must be an object of sections, such as {"phrases": {"filler": […]}}');
    } else {
      return [[tag.toLowerCase(), draft as Draft]];
    }
    return [];
  });
}

function overlay(base: Draft, top: Draft): Draft {
  const sections = Object.keys({ ...base, ...top });
  return Object.fromEntries(sections.map((name) => [name, { ...base[name], ...top[name] }]));
}

/**
 * A file written for an earlier release, in which only English had `request` phrases, may use "un momento" in another
 * list. To keep it valid, such phrases are taken out of the inherited list, which is dropped if too few remain.
 */
function withoutReusedOpeners(base: Draft, top: Draft): Draft {
  const { request, ...phrases } = base.phrases ?? {};
  if (!Array.isArray(request)) return base;
  const key = (phrase: unknown): string => String(phrase).trim().toLowerCase();
  const taken = new Set(
    Object.values(top.phrases ?? {})
      .flat()
      .map(key),
  );
  const free = request.filter((phrase) => !taken.has(key(phrase)));
  return { ...base, phrases: free.length < 2 ? phrases : { ...phrases, request: free } };
}

function toPack(tag: string, draft: Draft, english: Draft[string], complainOf: Complain): Pack {
  const complain: Complain = (entry, problem) => complainOf(`${tag}.${entry}`, problem);
  checkNames(draft, complain);

  const terms = new Map<string, string>();
  for (const [name, text] of Object.entries(draft.terms ?? {})) {
    if (typeof text === 'string') terms.set(name, text);
    else complain(`terms.${name}`, 'must be a text, such as "it|that"');
  }
  const pattern: ReadEntry<Pattern> = (text) => parsePattern(text, terms);
  const section = <Name extends SectionName, Entry>(
    name: Name,
    read: ReadEntry<Entry>,
  ): Lists<Name, Entry> => {
    const lists = LISTS[name].map((list) => [
      list,
      readList(draft[name]?.[list], `${name}.${list}`, read, complain),
    ]);
    return Object.fromEntries(lists) as Lists<Name, Entry>;
  };

  for (const [reaction, list] of Object.entries(draft.phrases ?? {})) {
    if (Array.isArray(list) && list.length < 2) complain(`phrases.${reaction}`, 'needs at least two phrases');
  }
  return {
    phrases: section('phrases', phraseReader(complain)),
    words: section('words', pattern),
    control: section('control', pattern),
    answers: section('answers', pattern),
    actions: section('actions', pattern),
    courtesy: section('courtesy', pattern),
    presence: section('presence', pattern),
    address: section('address', pattern),
    self_harm: section('self_harm', pattern),
    tone: section('tone', pattern),
    sentences: readSentences(tag, draft.sentences, english, complain),
    weights: WEIGHTS.get(languageOf(tag)),
  };
}

function checkNames(draft: Draft, complain: Complain): void {
  const sections = new Map<string, readonly string[]>(Object.entries(LISTS));
  for (const [name, lists] of Object.entries(draft)) {
    if (name === 'terms' || name === 'sentences') continue;
    const known = sections.get(name);
    if (!known) {
      complain(name, `is not a section; use ${[...sections.keys(), 'terms', 'sentences'].join(', ')}`);
      continue;
    }
    for (const list of Object.keys(lists ?? {})) {
      if (!known.includes(list)) complain(`${name}.${list}`, `is not a list; use ${known.join(', ')}`);
    }
  }
}

function readList<Entry>(list: unknown, name: string, read: ReadEntry<Entry>, complain: Complain): Entry[] {
  if (list === undefined) return [];
  if (!Array.isArray(list) || !list.every((text) => typeof text === 'string')) {
    complain(name, 'must be a list of texts');
    return [];
  }
  return list.flatMap((text, index) => {
    try {
      return [read(text, `${name}[${index}]`)];
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      complain(`${name}[${index}]`, `${JSON.stringify(text)} ${error.message}`);
      return [];
    }
  });
}

/** Phrases are said in rotation. With two or more in each list, and no two alike, none is ever said twice running. */
function phraseReader(complain: Complain): ReadEntry<string> {
  const seen = new Map<string, string>();
  return (text, entry) => {
    const phrase = text.trim();
    const first = seen.get(phrase.toLowerCase());
    if (phrase === '' || phrase.length > MAX_PHRASE_CHARACTERS) {
      complain(entry, `must have from 1 to ${MAX_PHRASE_CHARACTERS} characters`);
    } else if (first !== undefined) {
      complain(entry, `${JSON.stringify(phrase)} is also ${first}, so it could be said twice running`);
    }
    seen.set(phrase.toLowerCase(), first ?? entry);
    return phrase;
  };
}

function languageOf(tag: string): string {
  return tag.replace(/-.*/, '');
}
