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
  'twist',
  'caution',
];
const NEVER_PITIED: readonly Cue[] = ['good', 'pleasant', 'relief'];
/** The longer a story, the likelier that it takes a turn which the lexicon misses. */
const MAX_CHEERED_WORDS = 50;
const THANKS_THRESHOLD = 0.5;

/** Reads tone in one language. A feeling needs both a cue from the lexicon and the model's agreement. */
export class ToneReader {
  private readonly courtesy: Grammar<ListName<'courtesy'>>;
  private readonly lexicon: Grammar<CueList>;
  private readonly model: ToneModel | undefined;
  /** Without them a request stays neutral, and so still gets its filler. */
  private readonly hasOpeners: boolean;

  constructor(
    pack: Pack,
    private readonly thresholds: Thresholds,
  ) {
    this.courtesy = new Grammar(pack.courtesy);
    this.lexicon = new Grammar(pack.tone);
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

    if (soundsBad(cues) && chance('bad_news') > badNewsThreshold) return 'bad_news';
    if (soundsGood(cues, utterance) && chance('good_news') > goodNewsThreshold) return 'good_news';
    // A text that opens like a request, and carries no news, is one.
    const asking = chance('request') + (cues.has('request') ? chance('neutral') : 0);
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

function soundsGood(cues: ReadonlySet<Cue>, { question, words }: Utterance): boolean {
  if (question || words.length > MAX_CHEERED_WORDS) return false;
  const glad = cues.has('good') || (cues.has('pleasant') && !cues.has('request'));
  return glad && !NEVER_CHEERED.some((cue) => cues.has(cue));
}
