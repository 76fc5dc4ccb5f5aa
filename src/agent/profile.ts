import type { Packs } from '../../config/pack';
import { ENGLISH, Sentences } from '../../config/sentences';
import type { Settings } from '../../config/settings';
import { forLanguage } from '../reflex/words/language';
import type { MessageReader } from '../reflex/words/message-reader';

/** One agent: the deployment's settings with a profile's overrides, and the words that follow from them. */
export interface Profile {
  /** Undefined for the deployment's own settings. */
  readonly name: string | undefined;
  /** A section that the profile leaves alone is the deployment's own object. */
  readonly settings: Settings;
  readonly packs: Packs;
  readonly reader: MessageReader;
}

/** The fixed sentences for a language, which is the profile's own by default. One with no pack gets English. */
export function sentencesOf({ packs, settings }: Profile, language = settings.agent.language): Sentences {
  const pack = forLanguage(packs, language) ?? packs.get('en');
  return pack ? new Sentences(pack.sentences, language) : ENGLISH;
}

/** Makes a value once for each profile, on its first use. */
export function perProfile<Value>(make: (profile: Profile) => Value): (profile: Profile) => Value {
  const made = new WeakMap<Profile, Value>();
  return (profile) => {
    const value = made.get(profile) ?? make(profile);
    made.set(profile, value);
    return value;
  };
}
