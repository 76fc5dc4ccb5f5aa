import assert from 'node:assert/strict';
import type { Channel, OutgoingBubble, SendResult } from '../../src/channels/channel';
import { type Clock, sleep } from '../../src/runtime/clock';
import type { Random } from '../support/random';
import type { Answer } from './erratic-model';
import { type Witness, said } from './witness';

const OUTCOMES = [
  ...Array<'shown'>(10).fill('shown'),
  'stored',
  'unconfirmed',
  'retry',
  'refused',
  'hung',
] as const;
const STORED_FOR_MS = 3000;

/** A peer that is slow, stores, loses and refuses. It checks the promises that depend on what a person has seen. */
export class SlowChannel implements Channel {
  readonly name = 'slow';
  readonly traits;
  readonly did: string[] = [];
  /** By bubble id. */
  private readonly shown = new Map<string, { text: string; at: number }>();
  private readonly cancelledAt = new Map<string, number>();
  private readonly turnOf = new Map<string, string | null>();
  /** By message id, and by turn id. */
  private readonly speakerOf = new Map<string, string | undefined>();
  /** By speaker: the cursor of the last reply sent. */
  private readonly lastReply = new Map<string | undefined, number>();
  private loggedBeforePause = new Set<string>();
  private readonly questions = new Map<string, string>();
  private sending = false;
  private eventsSeen = 0;
  private answersSeen = 0;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
    private readonly answers: readonly Answer[],
    private readonly watch: (check: () => void) => void,
  ) {
    this.traits = { atMostOnce: random.chance(0.5), sendTimeoutMs: 4000 };
  }

  async send(_id: string, bubble: OutgoingBubble, signal: AbortSignal): Promise<SendResult> {
    this.watch(() => this.checkSend(bubble));
    const kind = this.random.pick(OUTCOMES);
    this.did.push(kind);
    this.sending = true;
    await sleep(this.clock, kind === 'hung' ? 60_000 : this.random.duration(1500), signal);
    this.sending = false;
    if (kind === 'hung') throw new Error('injected');
    const at = this.clock.now() + (kind === 'stored' ? STORED_FOR_MS : 0);
    // A bubble that is sent again can be shown before the copy that was stored.
    if ((kind === 'shown' || kind === 'stored') && at < (this.shown.get(bubble.id)?.at ?? Infinity))
      this.shown.set(bubble.id, { text: bubble.text, at });
    return kind === 'stored' ? { kind, showsWithinMs: STORED_FOR_MS } : { kind };
  }

  committed({ log, answeredById }: Witness) {
    const now = this.clock.now();
    for (const [index, event] of [...log.entries()].slice(this.eventsSeen)) {
      const before = log[index - 1];
      if (event.type === 'bubble') this.turnOf.set(event.bubble_id, event.turn_id);
      if (event.type === 'message') this.speakerOf.set(event.id, event.speaker);
      if (event.type === 'turn') this.speakerOf.set(event.turn_id, this.speakerOf.get(event.message_ids[0]!));
      if (event.type === 'receipt' && event.receipt.read_as === 'pause')
        this.loggedBeforePause = new Set(this.turnOf.keys());
      if (event.type === 'turn' && event.state === 'cancelled') this.cancelledAt.set(event.turn_id, now);
      if (event.type !== 'approval') continue;
      // A pending approval is logged again when its deadline changes.
      if (!this.questions.has(event.approval_id) && before?.type === 'bubble')
        this.questions.set(event.approval_id, before.bubble_id);
      const question = this.shown.get(this.questions.get(event.approval_id) ?? '');
      if (event.state === 'granted' && !answeredById.has(event.approval_id))
        assert((question?.at ?? Infinity) <= now, 'a yes approved an unseen question');
    }
    this.eventsSeen = log.length;

    const own = new Set(log.flatMap((e) => (e.type === 'bubble' ? said(e.text).map(String) : [])));
    const seen = [...this.shown.values()].flatMap(({ text, at }) =>
      at <= now ? said(text).map(String) : [],
    );
    for (const { shown } of this.answers.slice(this.answersSeen)) {
      const unseen = said(shown.assistant).filter(
        (each) => own.has(String(each)) && !seen.includes(String(each)),
      );
      assert.deepEqual(unseen, [], 'the model took a bubble as told that the person had not seen');
    }
    this.answersSeen = this.answers.length;
  }

  private checkSend({ id, kind, cursor }: OutgoingBubble) {
    assert(!this.sending, `${id} was sent beside another`);
    assert(this.turnOf.has(id), `${id} was sent before it was stored`);
    // A question whose confirmation was lost in a failed write is asked again.
    assert(!this.traits.atMostOnce || kind === 'notice' || !this.shown.has(id), `${id} was shown twice`);
    if (kind !== 'reply') return;
    const speaker = this.speakerOf.get(this.turnOf.get(id) ?? '');
    // One speaker's "hold on" keeps their replies back, and lets those to the others pass.
    for (const [other, last] of this.lastReply)
      assert(
        cursor >= last || (other !== speaker && this.loggedBeforePause.has(id)),
        `${id} is out of order`,
      );
    this.lastReply.set(speaker, cursor);
    const cancelledAt = this.cancelledAt.get(this.turnOf.get(id) ?? '') ?? Infinity;
    assert(cancelledAt >= this.clock.now(), `${id} was sent after a stop`);
  }
}
