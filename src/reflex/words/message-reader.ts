import type { ListName, Packs } from '../../../config/pack';
import type { Reading } from '../reading';
import { AddressWords } from './address-words';
import { type ControlRole, controlOf } from './control';
import { forLanguage } from './language';
import { SelfHarmReader } from './self-harm';
import { type Thresholds, ToneReader } from './tone-reader';
import { type Utterance, utterancesTo } from './utterance';
import { UtteranceParser } from './utterance-parser';

interface Readers {
  readonly address: AddressWords;
  readonly control: UtteranceParser<ControlRole>;
  readonly presence: UtteranceParser<ListName<'presence'>>;
  readonly selfHarm: SelfHarmReader;
  readonly tones: ReadonlyMap<string, ToneReader>;
}

/** Compiling is slow, so agents with the same packs share the result. */
const compiled = new WeakMap<Packs, Readers>();

function readersOf(packs: Packs): Readers {
  const readers = compiled.get(packs) ?? {
    address: new AddressWords(packs),
    control: new UtteranceParser(packs, (pack) => pack.control),
    presence: new UtteranceParser(packs, (pack) => pack.presence),
    selfHarm: new SelfHarmReader(packs),
    tones: new Map([...packs].map(([tag, pack]) => [tag, new ToneReader(pack)])),
  };
  compiled.set(packs, readers);
  return readers;
}

/** Reads what a text means to the reflex lane: the same way every time, and in time linear in its length. */
export class MessageReader {
  readonly address: AddressWords;
  private readonly toUtterance: (text: string) => Utterance;
  private readonly readers: Readers;

  constructor(
    packs: Packs,
    agentName: string,
    private readonly thresholds: Thresholds,
  ) {
    this.readers = readersOf(packs);
    this.address = this.readers.address;
    this.toUtterance = utterancesTo(agentName);
  }

  /** `language` is a BCP 47 tag. */
  read(text: string, language: string): Reading {
    const utterance = this.toUtterance(text);
    // No stock phrase suits talk of self-harm, so it is neither a control word nor given a tone.
    if (this.readers.selfHarm.isIn(utterance.words, language)) {
      return { control: 'message', tone: 'neutral', agrees: false, named: utterance.named };
    }
    const roles = this.readers.control.parse(utterance.words, language) ?? [];
    const { control, agrees } = controlOf(roles, utterance.question);
    const tone = forLanguage(this.readers.tones, language)?.read(utterance, this.thresholds) ?? 'neutral';
    // A control word asks for nothing, and "ugh, forget it" is not news.
    const dropsTone = control === 'backchannel' ? tone === 'request' : control !== 'message';
    const reading = { control, tone: dropsTone ? 'neutral' : tone, agrees, named: utterance.named } as const;
    const asksPresence =
      control === 'message' && this.readers.presence.parse(utterance.words, language)?.includes('question');
    return asksPresence ? { ...reading, presence: true } : reading;
  }

  /** Whether the text speaks of suicide or self-harm, the writer's or anyone's. It errs towards yes. */
  isAboutSelfHarm(text: string, language: string): boolean {
    return this.readers.selfHarm.isIn(this.toUtterance(text).words, language);
  }

  /** Whether every word is part of a greeting or thanks. The `thanks` tone is looser: it can come with a request. */
  isCourtesy(text: string, language: string): boolean {
    return forLanguage(this.readers.tones, language)?.readCourtesy(this.toUtterance(text)) !== undefined;
  }
}
