import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import { TurnApprovals } from '../../src/authority/turn-approvals';
import { Conversation } from '../../src/conversation/conversation';
import { Conversations } from '../../src/conversation/conversations';
import { PacedReply } from '../../src/conversation/delivery/paced-reply';
import { History } from '../../src/conversation/state/history';
import { Journal } from '../../src/conversation/state/journal';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import { LogFeed } from '../../src/conversation/log/log-feed';
import { Observer } from '../../src/conversation/log/observer';
import { Recovery } from '../../src/conversation/turn/recovery';
import { ReflexLane } from '../../src/conversation/reflex-lane';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { Turn } from '../../src/conversation/turn/turn';
import { TurnCalls } from '../../src/conversation/turn/turn-calls';
import { TurnRunner } from '../../src/conversation/turn/turn-runner';
import { TurnScheduler } from '../../src/conversation/turn/turn-scheduler';
import { Output } from '../../src/conversation/delivery/output';
import type { ChatModel } from '../../src/llm/chat-model';
import { ReflexController } from '../../src/reflex';
import { type Clock, sleep } from '../../src/runtime/clock';
import type { Skill } from '../../src/skills/skill';
import { StateCodec } from '../../src/store/state-codec';
import { startCore } from '../support/core';
import { Random } from '../support/random';
import { VirtualClock } from '../support/virtual-clock';

const SITES: [{ prototype: object }, ...string[]][] = [
  [Conversation, 'receive', 'resume', 'addReflection'],
  [Output, 'say'],
  [TurnScheduler, 'ended'],
  [Turn, 'refresh', 'stop', 'toJSON', 'hear'],
  [TurnRunner, 'recover', 'think', 'stopNotice', 'close'],
  [TurnCalls, 'openRound', 'markStarted', 'finish', 'closeRound', 'lose'],
  [PacedReply, 'pump', 'end', 'withdraw'],
  [TurnApprovals, 'expire', 'refresh', 'clear'],
  [History, 'add', 'forTurn'],
  [Journal, 'append'],
  [Observer, 'committed'],
  [Recovery, 'begin'],
  [ReflexLane, 'step'],
  [ReflexController, 'step', 'toJSON'],
  [StateCodec, 'encode', 'decode'],
];
const WORDS = ['pay the bill', 'pay the bill', 'lend it out', 'yes', 'hold on', 'go on', 'stop'];

/** Set for the conversation whose work throws. */
const unlucky = new AsyncLocalStorage<boolean>();
let strikes: (site: string) => boolean = () => false;

beforeAll(() => {
  for (const [{ prototype }, ...names] of SITES) {
    const methods = prototype as Record<string, (...args: unknown[]) => unknown>;
    for (const name of names) {
      const original = methods[name]!;
      methods[name] = function (...args) {
        if (unlucky.getStore() && strikes(name)) throw new TypeError(`injected in ${name}`);
        return original.apply(this, args);
      };
    }
  }
});

function modelOn(clock: Clock): ChatModel {
  let calls = 0;
  return {
    configured: true,
    async complete({ purpose, messages, onText }, signal) {
      await sleep(clock, 300, signal);
      if (signal.aborted) return { kind: 'aborted' };
      if (purpose !== 'plan') {
        onText?.('Oh good!\n\nThat is done.');
        return { kind: 'completed', text: 'Oh good!\n\nThat is done.', calls: [] };
      }
      const last = messages.findLast(({ role }) => role === 'user' || role === 'calls');
      const verb = last?.role === 'user' && /pay|lend/.exec(last.text)?.[0];
      const call = { id: `call${++calls}`, toolId: `bank.${verb || ''}`, arguments: `{"n":${calls}}` };
      return { kind: 'completed', text: '', calls: verb ? [call] : [] };
    },
  };
}

async function play(seed: number) {
  const [random, time] = [new Random(seed), new VirtualClock()];
  const clock: Clock = { now: () => time.now(), after: (ms, run) => time.after(ms, AsyncResource.bind(run)) };
  const runs: unknown[] = [];
  const skills = (['allow', 'confirm'] as const).map((defaultPolicy): Skill => ({
    id: defaultPolicy === 'allow' ? 'bank.pay' : 'bank.lend',
    description: 'Moves money.',
    parameters: { type: 'object' },
    effect: 'write',
    defaultPolicy,
    async run({ n }, { signal }) {
      runs.push(n);
      await sleep(clock, 500, signal);
      return { status: 'success', summary: 'Moved.' };
    },
  }));
  const core = await startCore({
    clock,
    model: modelOn(clock),
    skills,
    env: { APPROVAL_TIMEOUT_MS: '3000' },
  });
  const conversations = core.get(Conversations);
  const acknowledged: string[] = [];
  const say = (id: string, text: string, messageId: string) =>
    void conversations.post(id, { type: 'message', text, id: messageId }).then((result) => {
      if (
        result.kind === 'received' &&
        result.acknowledgement.receipt.actions.includes('forward_to_reasoner')
      )
        acknowledged.push(messageId);
    });

  // Either any site throws now and then, or one always does for a while.
  const [rate, broken] = [random.pick([0.003, 0.02, 0.1]), random.pick(random.pick(SITES).slice(1))];
  for (let step = 0; step < 30; step++) {
    strikes = seed % 2 === 0 ? () => random.chance(rate) : (site) => site === broken && step % 10 > 4;
    unlucky.run(true, () => {
      if (random.chance(0.1)) void conversations.notify('unlucky', 'Reminder: stretch');
      if (random.chance(0.1)) core.get(ConversationHosts).find('unlucky')?.abandon();
      say('unlucky', random.pick(WORDS), `u${step}`);
    });
    if (step % 10 === 0) say('other', 'pay the bill', `o${step}`);
    await time.advance(random.pick([400, 1000, 5000]));
  }
  strikes = () => false;
  await time.advance(700_000);
  say('unlucky', 'tell me a story', 'last');
  await time.advance(100_000);

  const log: LoggedEvent[] = [];
  for (let page; (page = await core.get(LogFeed).page(null, log.at(-1)?.cursor ?? 0)).events.length > 0;)
    log.push(...page.events);
  const inMemory = core.get(ConversationHosts).size;
  await core.close();
  return { log, acknowledged, runs, inMemory };
}

it("ends only a conversation's own turn, wherever its work throws", async () => {
  let faults = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const { log, acknowledged, runs, inMemory } = await play(seed);
    const endings = log.flatMap((event) => (event.type === 'turn' && event.usage ? event : []));
    const endingsOf = (id: string) => endings.filter(({ message_ids }) => message_ids.includes(id));
    const bubbles = log.flatMap((event) =>
      event.type === 'bubble' ? event.conversation_id! + event.bubble_id : [],
    );
    expect({
      seed,
      notEndedOnce: acknowledged.filter((id) => endingsOf(id).length !== 1),
      states: ['o0', 'o10', 'o20', 'last'].map((id) => endingsOf(id)[0]?.state),
      withNoCause: endings.filter(({ state, cause }) => state === 'failed' && !cause),
      repeats: [runs, bubbles].map((all) => all.length - new Set(all).size),
      inMemory,
    }).toEqual({
      seed,
      notEndedOnce: [],
      states: ['completed', 'completed', 'completed', 'completed'],
      withNoCause: [],
      repeats: [0, 0],
      inMemory: 0,
    });
    faults += endings.filter(({ cause }) => cause === 'fault').length;
  }
  expect(faults).toBeGreaterThan(40);
}, 180_000);
