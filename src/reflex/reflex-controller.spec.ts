import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPacks } from '../../config/packs';
import { parseSettings } from '../../config/settings';
import { type Decision, type Handoff, ReflexController, type ReflexInput, type ReflexLimits } from '.';
import type { ReflexState } from './state';
import { MessageReader } from './words/message-reader';

// A line is `TIME INPUT -> DECISION`. UPDATE_SCENARIOS=1 rewrites the decisions, for review in the diff.

const FOLDER = join(__dirname, 'scenarios');
const LIMITS: ReflexLimits = {
  queueDepth: 32,
  fillerAfterMs: 3000,
  pauseTimeoutMs: 600_000,
  falseInterruptMs: 2000,
  reactions: 'all',
};
const { agent, reflex } = parseSettings({});
const reader = new MessageReader(loadPacks(), agent.name, reflex);

function parse(command: string): ReflexInput {
  const [before = '', text, after = ''] = command.split('"');
  const [type, who, ...flags] = `${before} ${after}`.trim().split(/\s+/);
  const seq = flags.find((flag) => flag.startsWith('seq='))?.slice(4);
  return {
    type,
    speaker: who === '-' ? undefined : who,
    seq: seq && Number(seq),
    ...(text && { text, reading: reader.read(text, 'en') }),
    needsMention: flags.includes('group'),
    sideTalk: flags.find((flag) => ['courtesy', 'to_another'].includes(flag)),
    ...(type?.startsWith('aside_') && { turnId: who }),
    pace: flags.find((flag) => ['together', 'single', 'none', 'delivered'].includes(flag)),
    device: flags.includes('device'),
    lasting: flags.includes('lasting'),
    unit: { kind: who, id: Number(flags[0]) },
    id: text ?? Number(who),
    question: who === 'question',
    pending: who === 'pending',
  } as ReflexInput;
}

function show({ receipt, reaction, dropped, wakeAt }: Decision, wakeBefore: number | null) {
  return [
    receipt && receipt.read_as !== receipt.event && `as ${receipt.read_as}:`,
    receipt?.disposition,
    ...(receipt?.actions ?? []),
    receipt?.queued && `queued=${receipt.queued}`,
    receipt?.cancelled_work_units && `cancelled=${receipt.cancelled_work_units}`,
    reaction && `says=${reaction.kind}`,
    ...dropped.map(({ turn_id }) => `dropped=${turn_id}`),
    wakeAt !== null && wakeAt !== wakeBefore && `wake=${wakeAt}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function showHandoff(handoff: Handoff) {
  return [
    `${handoff.turn_id} taken=${handoff.taken}/${handoff.messages.length}`,
    ...handoff.interruptions.map(({ cause, sequence }) => `${cause}@${sequence}`),
    `cancelled=${handoff.cancelled_work_units} dropped=${handoff.dropped_messages}`,
  ].join(' ');
}

function play(scenario: string) {
  let limits: ReflexLimits = LIMITS;
  let state: ReflexState | undefined;
  let wakeAt: number | null = null;
  return scenario.replace(
    /^limits (\w+)=(\w+)$|^(\d+) +(.*)$/gm,
    (line, key?: string, value?: string, time?: string, rest?: string) => {
      if (key) {
        limits = { ...limits, [key]: Number(value) || value };
        return line;
      }
      // A new controller for every line shows that nothing is lost in storage.
      const controller = new ReflexController(limits, state);
      const command = rest!.split('->')[0]!.trim();
      const decision = command === 'handoff' ? null : controller.step(parse(command), Number(time));
      const result = decision ? show(decision, wakeAt) : showHandoff(controller.handoff!);
      wakeAt = decision ? decision.wakeAt : wakeAt;
      state = JSON.parse(JSON.stringify(controller)) as ReflexState;
      const left = `${time!.padEnd(5)} ${command}`;
      return result ? `${left.padEnd(43)} -> ${result}` : left;
    },
  );
}

it.each(readdirSync(FOLDER))('plays %s', (name) => {
  const scenario = readFileSync(join(FOLDER, name), 'utf8');
  if (process.env.UPDATE_SCENARIOS) writeFileSync(join(FOLDER, name), play(scenario));
  else expect(play(scenario)).toBe(scenario);
});

it('bounds a turn that the reasoner keeps taking messages for', () => {
  const controller = new ReflexController(LIMITS);
  const dispositions = Array.from({ length: 150 }, (_, now) => {
    const { receipt } = controller.step(parse('message Ana "and another thing"'), now);
    controller.step({ type: 'handoff_taken' }, now);
    return receipt?.disposition;
  });
  expect(dispositions.indexOf('overflow')).toBe(100);
});
