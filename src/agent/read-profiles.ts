import { isObject } from 'class-validator';
import { readJsonFile } from '../../config/json-file';
import type { Packs } from '../../config/pack';
import { loadPacks } from '../../config/packs';
import type { Kind } from '../../config/setting';
import { DECLARED, type Section, type Settings, StartError } from '../../config/settings';
import { type ModelSettings, OPENAI_URL } from '../../config/settings/model';
import { MessageReader } from '../reflex/words/message-reader';
import type { Profile } from './profile';

/** Each profile is a label on the metrics, and has its own compiled words. */
const MAX_PROFILES = 100;
const MAX_FILE_BYTES = 4 * 2 ** 20;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;

type Complain = (problem: string) => void;

/** Reads `PROFILES`, and checks `PROFILE_SPLIT` against it. @throws StartError naming each bad entry. */
export function readProfiles(base: Profile): Map<string, Profile> {
  const deployment = base.settings;
  const { file, split = [] } = deployment.profiles;
  const problems: string[] = [];
  const profiles = new Map<string, Profile>();
  for (const [name, overrides] of Object.entries(file === undefined ? {} : readObject(file))) {
    const complain: Complain = (problem) =>
      problems.push(`PROFILES (${file}), profile ${JSON.stringify(name)}: ${problem}`);
    if (!NAME.test(name)) complain('its name must be 1 to 64 letters or digits, with - _ . after the first');
    if (!isObject(overrides)) complain('it must be an object of settings, such as {"PERSONA": "A butler."}');
    const settings = override(deployment, isObject(overrides) ? overrides : {}, complain);
    const { agent, reflex } = settings;
    const ownPacks = reflex.packs === deployment.reflex.packs ? undefined : packsIn(reflex.packs, complain);
    const packs = ownPacks ?? base.packs;
    const readsAlike = reflex === deployment.reflex && agent.name === deployment.agent.name;
    const reader = readsAlike ? base.reader : new MessageReader(packs, agent.name, reflex);
    profiles.set(name, { name, settings, packs, reader });
  }
  for (const { profile } of split) {
    if (!profiles.has(profile))
      problems.push(`PROFILE_SPLIT names ${JSON.stringify(profile)}, which is not a profile in PROFILES`);
  }
  if (problems.length > 0) throw new StartError(problems);
  return profiles;
}

function readObject(file: string): object {
  const fault = (problem: string): StartError => new StartError([`PROFILES (${file}) ${problem}`]);
  const read = readJsonFile(file, MAX_FILE_BYTES, 'unique');
  if ('problem' in read) throw fault(read.problem);
  if (!isObject(read.json))
    throw fault('must hold an object of profiles by name, such as {"butler": {"PERSONA": "A butler."}}');
  if (Object.keys(read.json).length > MAX_PROFILES) throw fault(`has more than ${MAX_PROFILES} profiles`);
  return read.json;
}

function override(deployment: Settings, overrides: object, complain: Complain): Settings {
  let settings = deployment;
  for (const [name, given] of Object.entries(overrides)) {
    const declared = DECLARED.get(name);
    if (!declared) {
      complain(`${JSON.stringify(name)} is not a setting`);
    } else if (!declared.perProfile) {
      complain(`${name} is for the whole deployment, and a profile cannot set it`);
    } else {
      const { key, property, kind, defaults } = declared;
      const value = valueOf(given, kind);
      if (value !== undefined && !kind.valid(value))
        complain(`${name} must be ${kind.allowed}, not ${JSON.stringify(given)}`);
      else settings = changed(settings, key, { [property]: value ?? defaults[property] });
    }
  }
  const sameServer = originOf(settings.model) === originOf(deployment.model);
  return sameServer ? settings : changed(settings, 'model', { apiKey: undefined });
}

/** A value is written as in the environment, or as a JSON number, boolean or list. An empty one means unset. */
function valueOf(given: unknown, kind: Kind): unknown {
  if (Array.isArray(given) && given.every((item) => typeof item === 'string')) {
    const items = given.flatMap((item) => item.trim() || []);
    return items.length > 0 ? items : undefined;
  }
  if (typeof given !== 'string' && typeof given !== 'number' && typeof given !== 'boolean')
    return given === null ? undefined : {};
  const text = String(given).trim();
  return text ? kind.parse(text) : undefined;
}

function changed(settings: Settings, key: keyof Settings, changes: Section): Settings {
  const copy = <Of extends object>(original: Of, over: object): Of =>
    Object.assign(Object.create(Object.getPrototypeOf(original) as object) as Of, original, over);
  return copy(settings, { [key]: copy(settings[key], changes) });
}

function originOf({ baseUrl = OPENAI_URL }: ModelSettings): string {
  return new URL(baseUrl).origin;
}

function packsIn(file: string | undefined, complain: Complain): Packs | undefined {
  try {
    return loadPacks(file);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    error.problems.forEach(complain);
    return undefined;
  }
}
