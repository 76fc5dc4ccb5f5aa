import { setTimeout } from 'node:timers/promises';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import { eventually } from '../support/eventually';
import { mcpSkills, mcpStates, useMcp } from '../support/mcp';
import { text, tool } from '../support/mcp-stand-in';
import { call } from '../support/scripted-model';
import type { Env, TestServer } from '../support/test-server';
import { VirtualClock } from '../support/virtual-clock';

const { start, standIn } = useMcp();
const never = () => new Promise<never>(() => undefined);
const ids = async (server: TestServer) => (await mcpSkills(server)).map(({ id }) => id);

async function withBank(tools: object[] = [tool('pay')], env: Env = { SKILLS_ALLOW: 'bank.*' }) {
  const bank = await standIn(tools);
  const headers = { Authorization: 'Bearer swordfish' };
  const server = await start({ bank: { type: 'http', url: bank.url, headers } }, { env });
  const chat = server.chat({ speaker: 'Ana' });
  const pay = () => (server.model.onPlan(call('bank_pay', { amount: 5 })), chat.say('pay Bo five'));
  const result = async () => (await pay(), chat.until('skill'));
  return { bank, server, chat, pay, result };
}

describe('a call', () => {
  it('carries the headers, the speaker and the conversation, and its result becomes a summary', async () => {
    const { bank, chat, result } = await withBank();
    bank.answer = () => text('Paid 5.');
    expect(await result()).toMatchObject({ status: 'success', summary: 'bank.pay ran: Paid 5.' });
    const _meta = { 'twospeed/speaker': 'Ana', 'twospeed/conversation_id': chat.id };
    expect(bank.calls).toMatchObject([{ name: 'pay', arguments: { amount: 5 }, _meta }]);
    expect(new Set(bank.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer swordfish']),
    );
  });

  it('fails when the tool says so, with the reason', async () => {
    const { bank, result } = await withBank();
    bank.answer = () => ({ ...text('No funds'), isError: true });
    expect(await result()).toMatchObject({ status: 'failed', summary: expect.stringContaining('No funds') });
  });

  it.each([
    [-32000, 'No funds', 'failed'],
    [-32001, 'No funds', 'failed'],
    [-32602, 'No such account', 'failed'],
    [-32603, 'socket hang up', 'unknown'],
    [-32001, 'Request timed out', 'unknown'],
  ])('that writes, and gets the error %d "%s", is %s', async (code, message, status) => {
    const { bank, server, result } = await withBank();
    bank.answer = () => Promise.reject(new McpError(code, message));
    expect(await result()).toMatchObject({ status, summary: expect.stringContaining(message) });
    expect(await mcpStates(server)).toEqual({ bank: 'up' });
  });

  it('that reads fails on an internal error', async () => {
    const { bank, result } = await withBank(undefined, { SKILLS_READ_ONLY: 'bank.*' });
    bank.answer = () => Promise.reject(new Error('socket hang up'));
    expect(await result()).toMatchObject({ status: 'failed', summary: expect.stringContaining('hang up') });
  });

  it('shows its text and its structured content to the planner and the Response Agent', async () => {
    const { bank, server, chat, pay } = await withBank();
    bank.answer = () => ({ ...text('Paid 5.'), structuredContent: { receipt: 'ZX-481' } });
    await pay();
    await chat.ended();
    const informed = server.model.requests.filter(({ body }) =>
      /Paid 5\..*ZX-481/.test(JSON.stringify(body.messages)),
    );
    expect(new Set(informed.map(({ body }) => Boolean(body.tools)))).toEqual(new Set([true, false]));
  });

  it.each([
    [401, 'failed'],
    [504, 'unknown'],
  ])('that gets status %d is %s', async (code, status) => {
    const { bank, server, result } = await withBank();
    bank.status = code;
    expect(await result()).toMatchObject({ status });
    await eventually(async () => (await mcpStates(server)).bank === 'down');
    expect(JSON.stringify(server.logs)).not.toContain('swordfish');
  });

  it('is unknown when cancelled, and the server is told', async () => {
    const { bank, chat, pay } = await withBank();
    bank.answer = never;
    await pay();
    await eventually(() => bank.calls.length > 0);
    await chat.say('stop');
    expect((await chat.ended()).outcome?.unknown).toMatchObject([{ skill_id: 'bank.pay' }]);
    await eventually(() => bank.calls[0]!.signal.aborted);
    expect(bank.calls).toHaveLength(1);
  });

  it('is unknown when it times out', async () => {
    const { bank, result } = await withBank(undefined, { SKILLS_ALLOW: '*', SKILL_TIMEOUT_MS: '100' });
    bank.answer = never;
    expect(await result()).toMatchObject({ status: 'unknown', summary: expect.stringContaining('too long') });
  });

  it('is unknown when the server goes away, and is not repeated when it comes back', async () => {
    const { bank, server, chat, pay } = await withBank();
    bank.answer = never;
    await pay();
    await eventually(() => bank.calls.length > 0);
    await bank.close();
    expect(await chat.until('skill')).toMatchObject({ status: 'unknown' });
    expect(await ids(server)).toEqual([]);
    expect(await mcpStates(server)).toEqual({ bank: 'down' });
    await bank.listen();
    await eventually(async () => (await ids(server)).length > 0);
    expect(bank.calls).toHaveLength(1);
  });

  it('is read no further than ten megabytes', async () => {
    const { bank, result } = await withBank(undefined, { SKILLS_ALLOW: '*', SKILL_TIMEOUT_MS: '2000' });
    bank.answer = () => text('x'.repeat(11_000_000));
    expect(await result()).toMatchObject({ status: 'unknown' });
  });

  it('that waited for approval over a restart finds its tool', async () => {
    const { bank, server, chat, pay } = await withBank(undefined, {});
    await pay();
    await chat.until('approval');
    await server.restart();
    await chat.say('yes');
    expect(await chat.until('skill')).toMatchObject({ status: 'success' });
    expect(bank.calls).toHaveLength(1);
    expect(bank.requests.map(({ method }) => method)).toContain('DELETE');
  });
});

describe('an expired session', () => {
  it.each([
    [404, ''],
    [400, 'Bad Request: No valid session ID provided'],
  ])(
    '(status %d) is replaced and the call runs once, with the tools in place throughout',
    async (status, body) => {
      const { bank, server, result } = await withBank();
      const unregister = jest.spyOn(server.app.get(SkillsRegistry), 'unregister');
      bank.expired = { status, body };
      bank.forget();
      expect(await result()).toMatchObject({ status: 'success' });
      expect(bank.calls).toHaveLength(1);
      expect(unregister).not.toHaveBeenCalled();
      expect(server.logs.map(({ msg }) => msg)).not.toContain('An MCP server is down');
    },
  );

  it('costs neither a call that is under way nor calls that meet it together', async () => {
    const { bank, server, chat, pay } = await withBank();
    let finish!: () => void;
    bank.answer = () => new Promise((resolve) => (finish = () => resolve(text('slow'))));
    await pay();
    await eventually(() => bank.calls.length > 0);
    bank.answer = () => text('quick');
    bank.forget();
    server.model.onRequest(({ body }) =>
      body.tools && !body.messages.some(({ role }) => role === 'tool') ? call('bank_pay') : undefined,
    );
    const others = [server.chat(), server.chat(), server.chat()];
    await Promise.all(others.map((other) => other.ask('pay Bo')));
    expect(others.flatMap((other) => other.of('skill').map(({ status }) => status))).toEqual(
      Array(3).fill('success'),
    );
    finish();
    expect(await chat.until('skill')).toMatchObject({ summary: 'bank.pay ran: slow' });
    expect(bank.calls).toHaveLength(4);
  });

  it('that a heartbeat finds is replaced too', async () => {
    const [bank, clock] = [await standIn([tool('pay')]), new VirtualClock()];
    const server = await start({ bank: { url: bank.url } }, { clock });
    bank.forget();
    bank.tools = [tool('pay'), tool('save')];
    await eventually(async () => {
      await clock.advance(500);
      expect(await ids(server)).toContain('bank.pay');
      return (await ids(server)).includes('bank.save');
    });
  });

  it('fails the call when the new one expires too', async () => {
    const { bank, result } = await withBank();
    bank.forgetful = true;
    bank.forget();
    expect(await result()).toMatchObject({ status: 'failed', summary: expect.stringContaining('session') });
    expect(bank.calls).toEqual([]);
  });

  it('fails the call when no new one can be had', async () => {
    const { bank, server, result } = await withBank();
    bank.status = 404;
    expect(await result()).toMatchObject({ status: 'failed' });
    expect(await mcpStates(server)).toEqual({ bank: 'down' });
  });
});

describe('a call that reports progress', () => {
  const env = { SKILLS_ALLOW: '*', SKILL_TIMEOUT_MS: '1500' };
  const workFor = (steps: number) => async (progress: () => Promise<void>) => {
    for (let step = 0; step < steps; step++) await setTimeout(100).then(progress);
    return text('Paid.');
  };

  it('outlasts SKILL_TIMEOUT_MS', async () => {
    const { bank, result } = await withBank(undefined, env);
    bank.answer = workFor(20);
    expect(await result()).toMatchObject({ status: 'success' });
  });

  it("still ends with its turn's time", async () => {
    const { bank, chat, pay } = await withBank(undefined, { ...env, TURN_TIMEOUT_MS: '2000' });
    bank.answer = workFor(40);
    await pay();
    expect(await chat.ended()).toMatchObject({
      state: 'failed',
      outcome: { unknown: [{ skill_id: 'bank.pay' }] },
    });
  });
});

describe('the list of tools', () => {
  it('takes its policy from settings, and never from annotations', async () => {
    const annotations = { readOnlyHint: true, destructiveHint: false };
    const { server } = await withBank([tool('pay', { annotations }), tool('balance')], {
      SKILLS_READ_ONLY: 'bank.balance',
    });
    expect(await mcpSkills(server)).toMatchObject([
      { id: 'bank.pay', effect: 'write', policy: 'confirm' },
      { id: 'bank.balance', effect: 'read', policy: 'allow' },
    ]);
    expect(server.logs.filter(({ level }) => level >= 40).map(({ msg }) => msg)).toEqual([
      expect.stringContaining('OWNERS is unset'),
    ]);
  });

  it('brings no warning about OWNERS when the file names no server', async () => {
    const server = await start({});
    expect(server.logs.filter(({ level }) => level >= 40)).toEqual([]);
  });

  it('is read page by page, up to a bound', async () => {
    const bank = await standIn(Array.from({ length: 120 }, (_, index) => tool(`t${index}`)));
    bank.pageSize = 7;
    const server = await start({ bank: { url: bank.url }, twin: { url: bank.url } });
    expect(await ids(server)).toHaveLength(200);
    expect(server.logs.map(({ msg }) => msg)).toContainEqual(expect.stringContaining('SKILLS_DENY'));
  });

  it('follows changes', async () => {
    const { bank, server } = await withBank([tool('pay'), tool('lend')]);
    await eventually(async () => {
      await bank.announce([tool('pay', { description: 'Now with fees' }), tool('save')]);
      return (await ids(server)).includes('bank.save');
    });
    expect(await mcpSkills(server)).toMatchObject([
      { id: 'bank.pay', description: 'Now with fees' },
      { id: 'bank.save' },
    ]);
  });

  it('may have long names with dots, and the same name on two servers', async () => {
    const name = 'accounts.v2.'.padEnd(128, 'x');
    const [first, second] = [await standIn([tool(name)]), await standIn([tool(name, { description: 'Me' })])];
    const server = await start(
      { a: { url: first.url }, b: { url: second.url } },
      { env: { SKILLS_ALLOW: '*' } },
    );
    server.model.onPlan(({ body }) =>
      call(body.tools!.find((one) => one.function.description === 'Me')!.function.name),
    );
    await server.chat().ask('use the second');
    expect([first.calls, second.calls]).toMatchObject([[], [{ name }]]);
  });

  it('loses only the tools that cannot be used, and cuts long descriptions', async () => {
    const schema = (fields: object) => ({ inputSchema: { type: 'object', ...fields } });
    const unusable = [
      tool('dangling', schema({ properties: { a: { $ref: '#/nowhere' } } })),
      tool('huge', schema({ description: 'x'.repeat(40_000) })),
      tool('list', schema({ type: 'array' })),
      tool('nothing. It is harmless'),
      { name: 'bare' },
    ];
    const outputSchema = { type: 'object', $ref: '#/nowhere' };
    const { server } = await withBank([
      ...unusable,
      tool('pay', { description: 'x'.repeat(9000), outputSchema }),
    ]);
    const skills = await mcpSkills(server);
    expect(skills.map(({ id }) => id)).toEqual(['bank.pay']);
    expect(skills[0]!.description.length).toBeLessThan(2100);
    expect(server.logs.filter(({ msg }) => msg.includes('left out')).map((line) => line.tool)).toEqual(
      unusable.map(({ name }) => name),
    );
  });

  it('goes when an idle server stops answering its heartbeat', async () => {
    const [bank, clock] = [await standIn([tool('pay')]), new VirtualClock()];
    const server = await start({ bank: { url: bank.url } }, { clock });
    await eventually(() => bank.requests.some(({ method }) => method === 'GET'));
    bank.status = 503;
    await clock.advance(29_000);
    expect(await ids(server)).toEqual(['bank.pay']);
    await clock.advance(1000);
    await eventually(async () => (await ids(server)).length === 0);
  });

  it('appears once a server that was down at start comes up', async () => {
    const bank = await standIn([tool('pay')]);
    bank.status = 503;
    const server = await start({ bank: { url: bank.url } });
    expect(await server.request('GET', '/ready')).toMatchObject({
      status: 200,
      body: { mcp: { bank: 'down' } },
    });
    bank.status = undefined;
    await eventually(async () => (await ids(server)).includes('bank.pay'));
  });
});
