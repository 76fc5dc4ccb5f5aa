import assert from 'node:assert/strict';
import { join } from 'node:path';
import { AuditChain } from '../../src/authority/audit-chain';
import { Conversations } from '../../src/conversation/conversations';
import { FIXED_MEMBERS, type Saved } from '../../src/conversation/state/conversation-state';
import { replay } from '../../src/conversation/log/replay';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { type Clock, sleep } from '../../src/runtime/clock';
import { createLog } from '../../src/runtime/log';
import type { Skill, SkillContext, SkillRequest } from '../../src/skills/skill';
import { ConversationStore } from '../../src/store/conversation-store';
import { OutboxStore } from '../../src/store/outbox-store';
import { StateCodec, type StateUpdate } from '../../src/store/state-codec';
import { startCore } from '../support/core';
import { VirtualClock, settle } from '../support/virtual-clock';
import { ErraticModel, SKILL_IDS } from './erratic-model';
import { People } from './people';
import { Random } from '../support/random';
import { QUIET_HOUR_AT, STAFF } from './rules';
import { SlowChannel } from './slow-channel';
import { Witness } from './witness';

const CONVERSATIONS = 3;
const EVENTS_PER_CONVERSATION = 60;
const MAX_STEPS = 100_000;
const QUIET_MS = 1_800_000;
const QUEUE_DEPTH = 3;

const ENV = {
  REFLEX_QUEUE_DEPTH: String(QUEUE_DEPTH),
  OWNERS: 'Ana',
  GUEST_SKILLS: 'sim.read,sim.write,sim.confirm*',
  SKILLS_CONFIRM: 'sim.confirm*',
  SKILLS_REVIEW: 'sim.review',
  SKILLS_DENY: 'sim.deny',
  POLICY_RULES: join(__dirname, 'policy-rules.json'),
  VALUES: 'Waste nothing.',
  TURN_TIMEOUT_MS: '20000',
  SKILL_TIMEOUT_MS: '4000',
  PAUSE_TIMEOUT_MS: '12000',
  DELIVERY_TIMEOUT_MS: '5000',
};

/** The state that each update was made from, to compare with what the database then gives back. */
const encoded = new WeakMap<StateUpdate, string>();
// eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its own `this`
const { encode } = StateCodec.prototype;
StateCodec.prototype.encode = function (value, ...rest) {
  const update = encode.call(this, value, ...rest);
  encoded.set(update, JSON.stringify(value));
  return update;
};

/**
 * Runs the real conversation, reasoner, authority and store in virtual time, against random people, a faulty
 * model, faulty skills, a slow channel and a slow, failing disk. @returns what was seen. @throws naming the seed.
 */
export async function simulate(seed: number) {
  const [random, clock] = [new Random(seed), new VirtualClock()];
  const model = new ErraticModel(clock, random);
  const ids = Array.from({ length: CONVERSATIONS }, (_, index) => (index ? `c${index}` : 'slow:c'));
  const checksValues = random.chance(0.3);
  const witnesses = new Map(ids.map((id) => [id, new Witness(QUEUE_DEPTH, model.answers, checksValues)]));
  // So that the hour changes during the run.
  await clock.advance(QUIET_HOUR_AT - 300_000 - clock.now());

  // The code under test would catch a failed check that was thrown at it, and carry on.
  const failures: unknown[] = [];
  const watch = (check: () => void) => {
    try {
      check();
    } catch (error) {
      failures.push(error);
    }
  };
  const log = createLog('error', { write: (line) => watch(() => assert(line.includes('injected'), line)) });
  const skills = [...new Set(SKILL_IDS)].map((id) =>
    erraticSkill(id, clock, random, (request, { conversationId, speaker }) =>
      watch(() => witnesses.get(conversationId)!.skillStarted(request, speaker, clock.now())),
    ),
  );
  const env = {
    ...ENV,
    RESPONSE_OVERLAP: String(random.chance(0.8)),
    VALUES_CHECK: String(checksValues),
    APPROVAL_TIMEOUT_MS: random.pick(['15000', '120000']),
  };
  const channel = new SlowChannel(clock, random, model.answers, watch);
  const core = await startCore({ clock, model, skills, channel, log, env });
  const [store, conversations] = [core.get(ConversationStore), core.get(Conversations)];

  const load = store.load.bind(store);
  const [commit, slowDisk, failureRate] = [
    store.commit.bind(store),
    random.chance(0.7),
    random.pick([0, 0, 0.02, 0.15]),
  ];
  store.commit = async (changes, writes, fence) => {
    if (slowDisk) await sleep(clock, random.duration(50));
    if (random.chance(failureRate)) throw new Error('injected');
    await commit(changes, writes, fence);
    const stored = new StateCodec<Saved>(FIXED_MEMBERS).decode((await load(changes.id, fence))!);
    watch(() => {
      assert.deepEqual(stored, JSON.parse(encoded.get(changes.update)!), 'a commit missed a change');
      witnesses.get(changes.id)!.committed(stored.state, changes.events);
      if (changes.id === 'slow:c') channel.committed(witnesses.get(changes.id)!);
    });
  };

  // The outbox's sweep never stops, so the run ends a long time after the people have left.
  let endsAt = Infinity;
  void Promise.all(
    [...witnesses].map(([id, witness]) => converse(id, witness, conversations, clock, random)),
  ).then(() => (endsAt = clock.now() + QUIET_MS));
  try {
    for (let steps = 0; await clock.step(endsAt); steps++) {
      await settle();
      for (const witness of witnesses.values()) witness.check();
      assert.deepEqual(model.violations, []);
      if (failures.length > 0) throw failures[0];
      assert(steps < MAX_STEPS, 'it never comes to rest');
    }
    for (const [id, witness] of witnesses) {
      witness.checkEnd();
      const { logged, replayed } = replay(
        (await store.rows(id, 0, { rows: MAX_STEPS, bytes: 2 ** 30 })).rows,
      );
      assert.deepEqual(replayed, logged, 'replaying the log gives other receipts');
    }
    assert(!(await core.get(OutboxStore).hasAny('slow:c')), 'a bubble was left in the outbox');
    assert.equal(core.get(ConversationHosts).size, 0, 'an idle conversation stayed in memory');
    const verifying = core.get(AuditChain).verify();
    await clock.advance(0);
    assert((await verifying).valid, 'the audit chain is broken');
    await core.close();
  } catch (cause) {
    const what = cause instanceof Error ? cause.message : String(cause);
    throw new Error(
      `Seed ${seed} fails: ${what}\nRun it again: npm run simulate -- --seed ${seed} --runs 1`,
      { cause },
    );
  }
  return { witnesses: [...witnesses.values()], modelDid: model.did, channelDid: channel.did };
}

async function converse(
  id: string,
  witness: Witness,
  conversations: Conversations,
  clock: Clock,
  random: Random,
) {
  const people = new People(random);
  for (let count = 0; count < EVENTS_PER_CONVERSATION; count++) {
    if (random.chance(0.85)) await sleep(clock, random.duration(random.pick([1000, 4000, 20_000, 100_000])));
    const { lastBubbleId, withStaff } = witness;
    const pending = witness.pending && random.pick([...witness.pendings.values()]);
    if (random.chance(withStaff ? 0.3 : 0.04)) {
      void conversations.handOver(id, withStaff ? 'agent' : 'staff');
    } else if (random.chance(withStaff ? 0.2 : 0.01)) {
      void conversations.announce(id, {
        id: `s${count}`,
        text: random.pick(['Hello.', 'Is that so?']),
        author: STAFF,
      });
    } else if (pending && random.chance(0.4)) {
      const answer = {
        approve: random.chance(0.8),
        speaker: random.pick(['Ana', 'Bo']),
        admin: random.chance(0.7),
        staffName: STAFF,
      };
      witness.answeredById.add(pending.approval_id);
      void conversations.answerApproval(id, pending.approval_id, answer);
    } else {
      const inbound = people.next({
        lastBubbleId: id === 'slow:c' ? undefined : lastBubbleId,
        asked: pending?.speaker,
      });
      void conversations.post(id, inbound).then(witness.posted(inbound));
    }
  }
  // An approved call waits for this.
  while (await conversations.handOver(id, 'agent')) await sleep(clock, 3000);
}

function erraticSkill(
  id: string,
  clock: Clock,
  random: Random,
  onStart: (request: SkillRequest, context: SkillContext) => void,
): Skill {
  return {
    id,
    description: id,
    parameters: { type: 'object' },
    effect: id.endsWith('read') ? 'read' : 'write',
    defaultPolicy: 'allow',
    // Every skill predicts. No planner writes `guessed`, so a call with it can only have run ahead.
    predict: (text) => {
      if (!text.includes('task') || !random.chance(id === 'sim.read' ? 0.4 : 0.1)) return undefined;
      return id === 'sim.read' ? { n: random.below(3) } : { guessed: true };
    },
    async run(args, context) {
      onStart({ skillId: id, arguments: args }, context);
      const signal = random.chance(0.3) ? undefined : context.signal;
      await sleep(clock, random.duration(random.pick([20, 1500, 1500, 9000])), signal);
      if (signal?.aborted || random.chance(0.05)) throw new Error('gave up');
      return { status: random.chance(0.9) ? 'success' : 'failed', summary: `Result of ${id}.` };
    },
  };
}
