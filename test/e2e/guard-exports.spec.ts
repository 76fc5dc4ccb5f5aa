import { types } from 'node:util';
import type { Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import * as twospeed from '../../src';
import { Authority } from '../../src/authority/authority';
import type { GatedCall } from '../../src/authority/grants';
import { Conversations as Core } from '../../src/conversation/conversations';
import { askSkill } from '../../src/skills/conversation-skills';
import { BuiltInSkills } from '../../src/skills/built-in/built-in-skills';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import * as testing from '../../src/testing';
import { audit, question, refusals } from '../support/authority';
import { useHosts } from '../support/host';
import { pager } from '../support/pager';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { type ScriptedModel, call } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const [start, host] = [useServers(), useHosts()];

/** Every object that can be reached from these by properties, prototypes and decorators' metadata. */
function reachableFrom(...roots: unknown[]) {
  const found = new Set(roots);
  for (const value of found) {
    if (Object(value) !== value) continue;
    const own = Object.getOwnPropertyDescriptors(value) as Record<PropertyKey, { value?: unknown }>;
    for (const key of Reflect.ownKeys(own)) found.add(own[key]!.value);
    if (types.isMap(value) || types.isSet(value)) for (const entry of value.entries()) found.add(entry);
    for (const key of Reflect.getOwnMetadataKeys(value as object))
      found.add(Reflect.getOwnMetadata(key, value as object));
    found.add(Object.getPrototypeOf(value));
  }
  return found;
}

/** A program that uses every hook, and calls `spy` in each with what it was given. */
function programThat(spy: (hook: string, given: unknown[]) => void) {
  const far = pager({ typing: () => undefined });
  const watched = <T extends object>(target: T, ...hooks: (keyof T & string)[]) => {
    for (const hook of hooks) {
      const original = (target[hook] as (...given: unknown[]) => unknown).bind(target);
      Object.assign(target, { [hook]: (...given: unknown[]) => (spy(hook, given), original(...given)) });
    }
    return target;
  };
  const skill = Object.assign(new PuppetSkill('door.look', { effect: 'read' }), { predict: () => undefined });
  const door = Object.assign(new PuppetSkill('door.open', { policy: 'confirm' }), {
    describe: () => 'open it',
  });
  const skills = [watched(skill, 'predict', 'run'), watched(door, 'describe')];
  const options = {
    skills,
    channels: [watched(far.channel, 'start', 'send', 'typing')],
    context: () => 'a fact',
  };
  return { options: watched(options, 'context'), far, door };
}

async function playThrough(model: ScriptedModel, far: testing.FarEnd) {
  // A typing indicator is shown only while the turn is still at work.
  model.onPlan(call('door_look').after(700), call('door_open'));
  await far.say('look, then open the door');
  await until(() => far.shown().includes('OK to open it?'));
}

/** Those of the values that can grant, run or reach past the checks of the wire, or are a skill of twospeed's own. */
function powersAmong(values: Set<unknown>) {
  const classes: Type[] = [Authority, SkillsRegistry, BuiltInSkills, Core];
  const isPower = (value: unknown) => classes.some((type) => value === type || value instanceof type);
  return [...values].filter((value) => isPower(value) || value === askSkill);
}

it('exports these values and no others', () => {
  expect(Object.keys(twospeed).sort()).toEqual([
    'Conversations',
    'TwospeedError',
    'TwospeedModule',
    'TwospeedSkill',
    'defineSkill',
    'serve',
  ]);
  expect(Object.keys(testing)).toEqual(['channelContract']);
});

it('hands a program nothing that leads to Authority, the registry or a skill', async () => {
  const given: unknown[] = [];
  const { options, far } = programThat((_hook, values) => given.push(...values));
  const { app, model, conversations } = await host(options);
  await playThrough(model, far);
  const events = conversations.events('pager:ana');
  const results = [await conversations.post('bo', { type: 'pause' }), events, await events];
  const exported = [...Object.values(twospeed), ...Object.values(testing), twospeed.TwospeedModule.forRoot()];
  const injectable = app.get(DiscoveryService).getProviders();
  expect(injectable.map(({ instance }): unknown => instance)).toContain(conversations);
  expect(powersAmong(reachableFrom(exported, injectable, given, results))).toEqual([]);
});

it('would notice if it did', async () => {
  const { app } = await start();
  expect(powersAmong(reachableFrom({ hidden: new Map([[1, app.get(Core)]]) }))).toContain(app.get(Authority));
});

it('gives no grant in any hook of a program, even one that has got hold of Authority', async () => {
  const stray: GatedCall = {
    id: 'stray',
    conversationId: 'pager:ana',
    plan: 1,
    skillId: 'door.look',
    arguments: {},
  };
  const verdicts: [string, Promise<unknown>][] = [];
  const { options, far, door } = programThat((hook) => {
    if (hook !== 'start') verdicts.push([hook, server.app.get(Authority).grant(stray)]);
  });
  const server: TestServer = await start({ twospeed: options, env: { READ_AHEAD: 'true' } });
  await playThrough(server.model, far);
  expect(new Set(verdicts.map(([hook]) => hook))).toEqual(
    new Set(['context', 'describe', 'predict', 'run', 'send', 'typing']),
  );
  for (const [, verdict] of verdicts)
    expect(await verdict).toEqual({ kind: 'refused', reason: 'wrong_lane' });
  expect(door.runs).toEqual([]);
});

describe("a program's skill", () => {
  async function ask(env: Record<string, string>) {
    const door = new PuppetSkill('door.open');
    const server = await start({ twospeed: { skills: [door] }, env });
    const chat = server.chat({ speaker: 'Ana' });
    server.model.onPlan(call('door_open'));
    await chat.say('open the door');
    return { server, chat, door };
  }

  it.each<Record<string, string>>([{ SKILLS_DENY: 'door.*' }, { OWNERS: 'Bo' }])(
    'is refused with %j',
    async (env) => {
      const { server, chat, door } = await ask(env);
      await chat.ended();
      expect([door.runs, await refusals(server)]).toEqual([[], ['policy']]);
    },
  );

  it('waits for a review, which a posted yes cannot give, and is audited', async () => {
    const { server, chat, door } = await ask({ SKILLS_REVIEW: 'door.open' });
    const { approval_id } = await question(chat);
    await server.app.get(twospeed.Conversations).post(chat.id, { speaker: 'Ana', text: 'yes' });
    await chat.until('bubble', ({ text }) => text.includes('still waiting'));
    expect(door.runs).toEqual([]);
    await server.request('POST', `${chat.path}/approvals/${approval_id}`, { approve: true });
    await chat.ended();
    expect(await audit(server)).toMatchObject([{ kind: 'grant', policy: 'review' }, { kind: 'outcome' }]);
  });
});
