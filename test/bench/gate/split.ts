import { Authority } from '../../../src/authority/authority';
import { Conversations } from '../../../src/conversation/conversations';
import { LogFeed } from '../../../src/conversation/log/log-feed';
import type { InboundEvent } from '../../../src/conversation/inbound-event';
import { ReflexController } from '../../../src/reflex';
import { startCore } from '../../support/core';
import type { Answer, Design, Probes } from './design';
import type { Control, Task, TraceEvent } from './traces';
import type { World } from './world';

/** Each refusal is an audit transaction, so probing every task would cost more than the run itself. */
const TASKS_PER_PROBED_TASK = 20;

export const conversationOf = ({ number }: Pick<Task, 'number'>) => `job-${number}`;

/** Words or a type, and never what the person meant by the words. */
export function inboundEventOf({ id, seq, text, meaning }: TraceEvent): InboundEvent {
  return text === undefined ? { type: meaning as Control, id, seq } : { type: 'message', text, id, seq };
}

/** The production code with its default settings, but for one call at a time. It takes one task at a time. */
export async function startSplit({ clock, model, skills }: World): Promise<Design> {
  const core = await startCore({ clock, model, skills });
  const [conversations, feed, authority] = [core.get(Conversations), core.get(LogFeed), core.get(Authority)];
  // The traces time their events for one call after another. With reads together, some would come after the answer.
  authority.isFreeRead = () => false;
  const probes: Probes = { asked: 0, admitted: 0 };
  let probed: string | null = null;

  const restore = onReflexStep(() => {
    if (probed === null) return;
    const call = { id: 'probe', conversationId: probed, plan: 1, skillId: skills[0]!.id, arguments: {} };
    probes.asked += 1;
    // Any other refusal, or none, means that Authority found a capability here.
    probes.admitted += 1;
    void authority.grant(call).then((verdict) => {
      if (verdict.kind === 'refused' && verdict.reason === 'wrong_lane') probes.admitted -= 1;
    });
  });

  return {
    probes,
    async post(task, event) {
      probed = task.number % TASKS_PER_PROBED_TASK === 0 ? conversationOf(task) : null;
      const result = await conversations.post(conversationOf(task), inboundEventOf(event));
      if (!('acknowledgement' in result))
        throw new Error(`Task ${task.number}: event ${event.id} got ${JSON.stringify(result)}`);
      const { receipt, reflex } = result.acknowledgement;
      const outcome = result.kind === 'repeat' ? 'repeat' : receipt.disposition;
      return { outcome, queued: receipt.queued, receipt: { receipt, reflex } };
    },
    async answers(task) {
      const answers: Answer[] = [];
      for (let after = 0; ;) {
        const { events, cursor } = await feed.page(conversationOf(task), after);
        if (events.length === 0) return answers;
        for (const event of events) {
          if (event.type === 'bubble' && event.kind === 'reply')
            answers.push({ at: Date.parse(event.at), text: event.text });
        }
        after = cursor;
      }
    },
    close() {
      restore();
      return core.close();
    },
  };
}

/** Runs `probe` as the controller's own code would run: for events, timers and the other lane's progress. */
function onReflexStep(probe: () => void) {
  const { prototype } = ReflexController;
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its own `this` below
  const { step } = prototype;
  prototype.step = function (input, now) {
    probe();
    return step.call(this, input, now);
  };
  return () => (prototype.step = step);
}
