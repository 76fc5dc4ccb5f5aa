import type { ListName, Pack } from '../../../config/pack';
import type { Tone } from '../reading';
import { type Cue, type Lexicon, gatherEvidence, lexiconOf } from './cues';
import { Grammar } from './grammar';
import { ToneModel } from './tone-model';
import type { Utterance } from './utterance';

/** The model's probability must be above these. */
export interface Thresholds {
  readonly goodNewsThreshold: number;
  readonly badNewsThreshold: number;
  readonly requestThreshold: number;
}

const NEVER_CHEERED: readonly Cue[] = [
  'death',
  'bad',
  'not_good',
  'not_bad',
  'negation',
  'contrast',
  'twist',
  'caution',
  'hedged',
];
/** "I'm so glad I didn't wait" and "it was long, but I loved it" are good news, if the model is sure. */
const EXCUSED_WHEN_GLAD: readonly Cue[] = ['negation', 'contrast', 'hedged'];
const SURE_CHANCE = 0.8;
/** The model has met family and home mostly in bad news, so it underrates an everyday event. */
const PLAIN_EVENT_FACTOR = 2;
const NEVER_PITIED: readonly Cue[] = ['good', 'pleasant', 'relief', 'event'];
/** The longer a story, the likelier that it takes a turn which the lexicon misses. */
const MAX_CHEERED_WORDS = 50;
/** A trouble is often named because it has ended. Above this chance of good news, only a death is pitied. */
const MAX_PITIED_GOOD_CHANCE = 0.25;
const THANKS_THRESHOLD = 0.5;

/** Reads tone in one language. A feeling needs both a cue from the lexicon and the model's agreement. */
export class ToneReader {
  private readonly courtesy: Grammar<ListName<'courtesy'>>;
  private readonly lexicon: Lexicon;
  private readonly model: ToneModel | undefined;
  /** Without them a request stays neutral, and so still gets its filler. */
  private readonly hasOpeners: boolean;

  constructor(
    pack: Pack,
    private readonly thresholds: Thresholds,
  ) {
    this.courtesy = new Grammar(pack.courtesy);
    this.lexicon = lexiconOf(pack);
    this.model = pack.weights && new ToneModel(pack.weights);
    this.hasOpeners = pack.phrases.request.length > 0;
  }

  read(utterance: Utterance): Tone {
    const courtesy = this.readCourtesy(utterance);
    if (courtesy) return courtesy;

    const evidence = gatherEvidence(this.lexicon, utterance);
    const { cues } = evidence;
    const { goodNewsThreshold, badNewsThreshold, requestThreshold } = this.thresholds;
    if (!this.model) {
      const asks = cues.has('request') || (utterance.question && utterance.words.length > 1);
      return asks && this.hasOpeners && requestThreshold < 1 ? 'request' : 'neutral';
    }
    const chance = this.model.predict(evidence);

    const mayBeGood = chance('good_news') > MAX_PITIED_GOOD_CHANCE && !cues.has('death');
    if (soundsBad(cues) && !mayBeGood && chance('bad_news') > badNewsThreshold) return 'bad_news';
    if (cheerChance(cues, utterance, chance('good_news')) > goodNewsThreshold) return 'good_news';
    // A text that opens like a request, and carries no news, is one. Good news needs a cue to count.
    const uncuedGood =
      cues.has('good') || cues.has('pleasant') || cues.has('event') ? 0 : chance('good_news');
    const rest = cues.has('request') ? chance('neutral') + uncuedGood : chance('request') * uncuedGood;
    const asking = chance('request') + rest;
    if (asking > requestThreshold) return 'request';
    return chance('thanks') > THANKS_THRESHOLD && !utterance.question && !cues.has('request')
      ? 'thanks'
      : 'neutral';
  }

  /** Only for a text that holds nothing else. */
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

/** The model's chance of good news, or 0 where the lexicon gives no ground for a cheer. */
function cheerChance(cues: ReadonlySet<Cue>, { question, words }: Utterance, chance: number): number {
  if (question || words.length > MAX_CHEERED_WORDS) return 0;
  const excused = cues.has('glad') && chance > SURE_CHANCE ? EXCUSED_WHEN_GLAD : [];
  if (NEVER_CHEERED.some((cue) => cues.has(cue) && !excused.includes(cue))) return 0;
  if (cues.has('plain_event') && !cues.has('request')) return Math.min(1, chance * PLAIN_EVENT_FACTOR);
  return cues.has('good') || (cues.has('pleasant') && !cues.has('request')) ? chance : 0;
}
