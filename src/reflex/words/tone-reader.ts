import type { ListName, Pack } from '../../../config/pack';
import type { Tone } from '../reading';
import { type Cue, type Evidence, type Lexicon, gatherEvidence, lexiconOf } from './cues';
import { Grammar } from './grammar';
import { ToneModel } from './tone-model';
import type { Utterance } from './utterance';

/** The model's probability must be above these. */
export interface Thresholds {
  readonly goodNewsThreshold: number;
  readonly badNewsThreshold: number;
  readonly requestThreshold: number;
}

const NEVER_CHEERED: readonly Cue[] = ['death', 'bad', 'not_good', 'caution'];
const DOUBTS: readonly Cue[] = ['not_bad', 'negation', 'contrast', 'twist', 'hedged', 'unease'];
/** Above these chances, doubts are excused: "I'm so glad I didn't wait", and "it was long, but it was fun". */
const SURE_WHEN_GLAD = 0.7;
const SURE_WHEN_ENDING_WELL = 0.85;
const MAX_CHEERED_BAD_CHANCE = 0.3;
/** Each `TRUST_…` multiplies the model's chance of good news before it is compared with the threshold. */
const TRUST_IN_GOOD_CUE = 1.3;
const SPOILS_EVENT: readonly Cue[] = [...DOUBTS, 'hedge', 'request'];
/** With no word of feeling to go by, only this share of the model's chance counts. Each risk shrinks it again. */
const TRUST_IN_EVENT = 0.47;
const TRUST_PER_RISK = 0.94;
/** An event told in one clause is less likely to have gone wrong. */
const TRUST_IN_SIMPLE_EVENT = 0.75;
const RISKS_OF_NO_TREAT = 2;
const NEVER_PITIED: readonly Cue[] = ['good', 'pleasant', 'relief', 'event'];
/** A longer text is more likely to hold bad news that the lexicon misses. */
const MAX_CHEERED_WORDS = 50;
/** A trouble is often named because it has ended. Above this chance of good news, only a death is pitied. */
const MAX_PITIED_GOOD_CHANCE = 0.25;
/** Bad news often has no cue, and "one sec" suits it badly, so only this share of its chance is set aside. */
const UNCUED_BAD_SHARE = 0.85;
const THANKS_THRESHOLD = 0.5;
/** For a text that has a phrase of thanks in it. */
const SAID_THANKS_THRESHOLD = 0.15;

/** Reads tone in one language. A feeling needs both a cue from the lexicon and the model's agreement. */
export class ToneReader {
  private readonly courtesy: Grammar<ListName<'courtesy'>>;
  private readonly lexicon: Lexicon;
  private readonly model: ToneModel | undefined;
  /** Without `request` phrases a request stays neutral, and so still gets its filler. */
  private readonly hasOpeners: boolean;

  constructor(pack: Pack) {
    this.courtesy = new Grammar(pack.courtesy);
    this.lexicon = lexiconOf(pack);
    this.model = pack.weights && new ToneModel(pack.weights);
    this.hasOpeners = pack.phrases.request.length > 0;
  }

  read(utterance: Utterance, thresholds: Thresholds): Tone {
    const courtesy = this.readCourtesy(utterance);
    if (courtesy) return courtesy;

    const evidence = gatherEvidence(this.lexicon, utterance);
    const { cues } = evidence;
    const { goodNewsThreshold, badNewsThreshold, requestThreshold } = thresholds;
    if (!this.model) {
      const asks = cues.has('request') || (utterance.question && utterance.words.length > 1);
      return asks && this.hasOpeners && requestThreshold < 1 ? 'request' : 'neutral';
    }
    const chance = this.model.predict(evidence);

    const mayBeGood = chance('good_news') > MAX_PITIED_GOOD_CHANCE && !cues.has('death');
    if (soundsBad(cues) && !mayBeGood && chance('bad_news') > badNewsThreshold) return 'bad_news';
    const mayBeBad = chance('bad_news') > MAX_CHEERED_BAD_CHANCE;
    if (!mayBeBad && cheerChance(evidence, utterance, chance('good_news')) > goodNewsThreshold)
      return 'good_news';
    if (requestChance(cues, chance) > requestThreshold) return 'request';
    if (utterance.question || cues.has('request')) return 'neutral';
    const saysThanks = this.courtesy.find(utterance.words).some(({ role }) => role === 'thanks');
    return chance('thanks') > (saysThanks ? SAID_THANKS_THRESHOLD : THANKS_THRESHOLD) ? 'thanks' : 'neutral';
  }

  /** The kind of courtesy, if the whole text is a greeting or thanks. */
  readCourtesy({ words }: Utterance): 'thanks' | 'greeting' | undefined {
    if (!words.every((word) => this.courtesy.knows(word))) return undefined;
    const roles = this.courtesy.cover(this.courtesy.spell(words))?.map(({ role }) => role);
    return (['thanks', 'greeting'] as const).find((role) => roles?.includes(role));
  }
}

function soundsBad(cues: ReadonlySet<Cue>): boolean {
  if (cues.has('death') || cues.has('bad_after_all')) return true;
  return (cues.has('bad') || cues.has('not_good')) && !NEVER_PITIED.some((cue) => cues.has(cue));
}

/** The chance of a request, with news that has no cue set aside. A neutral text that opens like a request is one. */
function requestChance(cues: ReadonlySet<Cue>, chance: (label: Tone) => number): number {
  const good = cues.has('good') || cues.has('pleasant') || cues.has('event') ? 0 : chance('good_news');
  const bad = soundsBad(cues) ? 0 : chance('bad_news') * UNCUED_BAD_SHARE;
  const asking = chance('request') + (cues.has('request') ? chance('neutral') : 0);
  return Math.min(1, asking / (1 - good - bad));
}

/** The model's chance of good news, as far as the lexicon gives ground for a cheer. */
function cheerChance(evidence: Evidence, { question, words }: Utterance, chance: number): number {
  const { cues } = evidence;
  const asks = cues.has('request');
  if (words.length > MAX_CHEERED_WORDS || NEVER_CHEERED.some((cue) => cues.has(cue))) return 0;
  if (cues.has('glad') && chance > SURE_WHEN_GLAD && !(question && asks)) return chance;
  if (question) return 0;
  if (cues.has('ends_well') && !asks && chance > SURE_WHEN_ENDING_WELL) return chance;
  const felt = cues.has('good') || (cues.has('pleasant') && !asks);
  if (!felt || DOUBTS.some((cue) => cues.has(cue))) return chance * trustInEvent(evidence);
  return cues.has('good') ? Math.min(1, chance * TRUST_IN_GOOD_CUE) : chance;
}

/** No list could hold all that spoils an outing, so each word that is not known to be harmless is a risk. */
function trustInEvent({ cues, unfamiliar }: Evidence): number {
  if (!cues.has('deed') || SPOILS_EVENT.some((cue) => cues.has(cue))) return 0;
  // An unfamiliar noun is mostly a name, a dish or a place. An unfamiliar verb is something else that happened.
  if (unfamiliar.some((word) => word.endsWith('ed'))) return 0;
  const risks = unfamiliar.length + (cues.has('event') ? 0 : RISKS_OF_NO_TREAT);
  if (cues.has('simple') && risks === 0) return TRUST_IN_SIMPLE_EVENT;
  return TRUST_IN_EVENT * TRUST_PER_RISK ** risks;
}
