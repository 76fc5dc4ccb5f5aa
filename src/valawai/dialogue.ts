import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AgentSettings } from '../../config/settings/agent';
import { BrokerSettings } from '../../config/settings/broker';
import { DONE, type Incoming, LATER, type Settlement, settlementOf } from '../broker/messages';
import { Conversations } from '../conversation/conversations';
import { LogTail } from '../conversation/log/log-tail';
import { MessageReader } from '../reflex/words/message-reader';
import { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { Responders } from './responders';
import { DIALOGUE_ID, type Line } from './wire';

/** Decides what becomes of someone else's line: it is answered, only logged, or dropped as an echo. */
@Injectable()
export class Dialogue {
  private readonly responders: Responders;

  constructor(
    private readonly settings: BrokerSettings,
    private readonly agent: AgentSettings,
    private readonly conversations: Conversations,
    private readonly tail: LogTail,
    private readonly reader: MessageReader,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.responders = new Responders(settings.people);
  }

  async hear(line: Line, { sender, redelivered }: Incoming): Promise<Settlement> {
    if (!this.settings.answers) return this.overhear(line);
    const { speaker, text } = line;
    const { control } = this.reader.read(text, this.agent.language);
    const bubbles = await this.tail.last(DIALOGUE_ID, ['bubble'], 1).catch(() => undefined);
    if (!bubbles) return LATER;
    const echo = await this.conversations.judgeEcho(DIALOGUE_ID, { text, control, through: 'microphone' });
    if (typeof echo !== 'string') return settlementOf(echo);
    if (echo === 'echo') return DONE;
    if (echo === 'echo_of_pause')
      return settlementOf(await this.conversations.post(DIALOGUE_ID, { type: 'resume', speaker }));
    if (speaker === this.settings.speaker || sender === 'twospeed') return this.overhear(line);

    const verdict = this.responders.judge(speaker, bubbles[0], this.clock.now());
    if (verdict === 'person') return this.answer(line, redelivered);
    if (verdict === 'found_responder') {
      this.log.warn(
        { speaker },
        'This speaker seems to be another responder, and is not being answered. A person belongs in VALAWAI_PEOPLE',
      );
    }
    // The speaker may be a person after all, so a "stop" is still obeyed.
    if (control === 'cancel')
      return settlementOf(await this.conversations.post(DIALOGUE_ID, { type: 'cancel', speaker }));
    return this.overhear(line);
  }

  private async answer(line: Line, redelivered: boolean): Promise<Settlement> {
    const inbound = { type: 'message', speaker: line.speaker, text: line.text } as const;
    const result = await this.conversations.post(DIALOGUE_ID, { ...inbound, id: idOf(line) });
    // The same words with the same timestamp are a new line, unless the broker marks it as a redelivery.
    const saidAgain = result.kind === 'repeat' && !redelivered;
    return settlementOf(saidAgain ? await this.conversations.post(DIALOGUE_ID, inbound) : result);
  }

  private async overhear({ speaker, text }: Line): Promise<Settlement> {
    return settlementOf(await this.conversations.overhear(DIALOGUE_ID, speaker, text));
  }
}

/** Lines carry no id, so one is derived from the content, which makes a redelivery idempotent. */
function idOf({ speaker, text, timestamp }: Line): string | undefined {
  if (typeof timestamp !== 'string' && typeof timestamp !== 'number') return undefined;
  return createHash('sha256')
    .update(JSON.stringify([speaker, text, timestamp]))
    .digest('base64url');
}
