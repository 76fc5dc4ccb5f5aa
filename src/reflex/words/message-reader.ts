import type { ListName, Packs } from '../../../config/pack';
import type { Reading } from '../reading';
import { type ControlRole, controlOf } from './control';
import { forLanguage } from './language';
import { SelfHarmReader } from './self-harm';
import { type Thresholds, ToneReader } from './tone-reader';
import { type Utterance, utterancesTo } from './utterance';
import { UtteranceParser } from './utterance-parser';

/** Reads what a text means to the reflex lane: the same way every time, and in time linear in its length. */
export class MessageReader {
  private readonly hear: (text: string) => Utterance;
  private readonly control: UtteranceParser<ControlRole>;
  private readonly presence: UtteranceParser<ListName<'presence'>>;
  private readonly selfHarm: SelfHarmReader;
  private readonly tones: ReadonlyMap<string, ToneReader>;

  constructor(packs: Packs, agentName: string, thresholds: Thresholds) {
    this.hear = utterancesTo(agentName);
    this.control = new UtteranceParser(packs, (pack) => pack.control);
    this.presence = new UtteranceParser(packs, (pack) => pack.presence);
    this.selfHarm = new SelfHarmReader(packs);
    this.tones = new Map([...packs].map(([tag, pack]) => [tag, new ToneReader(pack, thresholds)]));
  }

  /** `language` is a BCP 47 tag. */
  read(text: string, language: string): Reading {
    const utterance = this.hear(text);
    // No stock phrase is fit for it: not a cheer, not "one sec", and not "okay, stopping".
    if (this.selfHarm.isIn(utterance.words, language)) {
      return { control: 'message', tone: 'neutral', agrees: false, named: utterance.named };
    }
    const roles = this.control.parse(utterance.words, language) ?? [];
    const { control, agrees } = controlOf(roles, utterance.question);
    const tone = forLanguage(this.tones, language)?.read(utterance) ?? 'neutral';
    // A control word asks for nothing, and "ugh, forget it" is not news.
    const plain = control === 'backchannel' ? tone === 'request' : control !== 'message';
    const reading = { control, tone: plain ? 'neutral' : tone, agrees, named: utterance.named } as const;
    const asks =
      control === 'message' && this.presence.parse(utterance.words, language)?.includes('question');
    return asks ? { ...reading, presence: true } : reading;
  }

  /** Whether the text speaks of suicide or self-harm, the writer's or anyone's. It errs towards yes. */
  isAboutSelfHarm(text: string, language: string): boolean {
    return this.selfHarm.isIn(this.hear(text).words, language);
  }

  /** Whether every word is part of a greeting or thanks. The `thanks` tone is looser: it can come with a request. */
  isCourtesy(text: string, language: string): boolean {
    return forLanguage(this.tones, language)?.readCourtesy(this.hear(text)) !== undefined;
  }
}
