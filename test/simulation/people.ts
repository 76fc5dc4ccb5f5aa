import type { InboundEvent } from '../../src/conversation/inbound-event';
import { CONTROL_TYPES, PACES } from '../../src/reflex/inputs';
import type { Random } from '../support/random';

const WORDS = ['stop', 'hold on', 'go on', 'go on', 'mm-hm', 'yeah', 'yes', 'yes', 'no', 'hello'];

/** Two people and their devices, doing anything at any time. Each request has its own "task n." in it. */
export class People {
  private count = 0;
  private readonly sent: InboundEvent[] = [];
  private readonly pace;
  private readonly group;
  /** Restless people leave few turns in peace; calm ones let the later stages be reached. */
  private readonly restlessness;

  constructor(private readonly random: Random) {
    this.pace = random.pick([...PACES, 'together']);
    this.group = random.chance(0.3);
    this.restlessness = random.pick([0.2, 0.6]);
  }

  next({
    lastBubbleId,
    asked,
  }: {
    lastBubbleId: string | undefined;
    asked: string | undefined;
  }): InboundEvent {
    const { random } = this;
    if (this.sent.length > 0 && random.chance(0.04)) return random.pick(this.sent);
    const number = ++this.count;
    const common = {
      id: random.chance(0.5) ? `e${number}` : undefined,
      seq: random.chance(0.5) ? Math.max(1, number - random.pick([0, 0, 0, 0, 5])) : undefined,
      speaker: random.chance(0.8) ? 'Ana' : 'Bo',
      group: this.group,
    };
    const say = (text: string) => ({ ...common, type: 'message', text, pace: this.pace }) as const;
    let event: InboundEvent = say(`${random.chance(0.8) ? 'twospeed ' : ''}task ${number}.`);
    if (asked && random.chance(0.6)) {
      event = { ...say(random.pick(['yes', 'yes', 'yes', 'no', 'mm-hm'])), speaker: asked };
    } else if (this.pace === 'delivered' && lastBubbleId && random.chance(0.4)) {
      event = { ...common, type: 'delivered', bubbleId: lastBubbleId };
    } else if (random.chance(this.restlessness)) {
      const speaker = random.chance(0.6) ? undefined : common.speaker;
      const typed = { ...common, speaker, type: random.pick(CONTROL_TYPES), device: random.chance(0.3) };
      event = random.chance(0.6) ? say(random.pick(WORDS)) : typed;
    }
    this.sent.push(event);
    return event;
  }
}
