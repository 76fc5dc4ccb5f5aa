import type { ListName, Pack } from '../../../config/pack';
import type { Tone } from '../reading';
import { type Cue, type CueList, gatherEvidence } from './cues';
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
  'caution',
];
/** The longer a story, the likelier that it takes a turn which the lexicon misses. */
const MAX_CHEERED_WORDS = 50;

/** Reads tone in one language. A feeling needs both a cue from the lexicon and the model's agreement. */
export class ToneReader {
  private readonly courtesy: Grammar<ListName<'courtesy'>>;
  private readonly lexicon: Grammar<CueList>;
  private readonly model: ToneModel | undefined;

  constructor(
    pack: Pack,
    private readonly thresholds: Thresholds,
  ) {
    this.courtesy = new Grammar(pack.courtesy);
    this.lexicon = new Grammar(pack.tone);
    this.model = pack.weights && new ToneModel(pack.weights);
  }

  read(utterance: Utterance): Tone {
    const phrases = this.courtesy.cover(this.courtesy.spell(utterance.words)) ?? [];
    if (phrases.some(({ role }) => role === 'thanks')) return 'thanks';
    if (phrases.some(({ role }) => role === 'greeting')) return 'greeting';
    if (!this.model) return 'neutral';

    const evidence = gatherEvidence(this.lexicon, utterance);
    const { cues } = evidence;
    const chance = this.model.predict(evidence);
    const { goodNewsThreshold, badNewsThreshold, requestThreshold } = this.thresholds;

    if (soundsBad(cues) && chance('bad_news') > badNewsThreshold) return 'bad_news';
    if (soundsGood(cues, utterance) && chance('good_news') > goodNewsThreshold) return 'good_news';
    if (chance('request') > requestThreshold) return 'request';
    return chance('thanks') > 0.5 && !utterance.question && !cues.has('request') ? 'thanks' : 'neutral';
  }
}

function soundsBad(cues: ReadonlySet<Cue>): boolean {
  if (cues.has('death') || cues.has('bad_after_all')) return true;
  return (cues.has('bad') || cues.has('not_good')) && !cues.has('good') && !cues.has('relief');
}

function soundsGood(cues: ReadonlySet<Cue>, { question, words }: Utterance): boolean {
  if (question || words.length > MAX_CHEERED_WORDS) return false;
  return cues.has('good') && !NEVER_CHEERED.some((cue) => cues.has(cue));
}
