import { Inject, Injectable, Scope } from '@nestjs/common';
import { type Skill, type SkillResult, TwospeedSkill, defineSkill } from '../../src';
import { question } from '../support/authority';
import { moduleWith, useHosts } from '../support/host';
import { PuppetSkill } from '../support/puppet-skill';
import { call } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const [start, host] = [useServers(), useHosts()];

const lookUp = defineSkill({
  id: 'shop.order',
  description: 'Look up an order.',
  effect: 'read',
  defaultPolicy: 'allow',
  parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  run: ({ id }, { speaker }) =>
    Promise.resolve({ status: 'success', summary: `${speaker}'s ${id} has shipped.` }),
});
const like = (fields: object) => ({ ...lookUp, ...fields }) as Skill;

async function serve(skill: Skill<object>, env = {}) {
  const server = await start({ twospeed: { skills: [skill] }, env });
  const chat = server.chat({ speaker: 'Ana', pace: 'none' });
  const order = (args: object = { id: 'A1' }) => (
    server.model.onPlan(call('shop_order', args)),
    chat.ask('my order?')
  );
  return { server, chat, order };
}

describe('a skill from the options', () => {
  it('runs with arguments that pass its schema, and the writer gets its summary', async () => {
    const { server, chat, order } = await serve(lookUp);
    await order({ id: 7 });
    await order();
    expect(chat.of('skill').map(({ summary }) => summary)).toEqual([
      'shop.order was not run: id must be string.',
      "Ana's A1 has shipped.",
    ]);
    expect(server.model.answers.at(-1)!.notes).toContain('A1 has shipped');
    expect((await server.request('GET', '/v1/skills')).body.skills).toContainEqual(
      expect.objectContaining({ id: 'shop.order', source: 'code' }),
    );
  });

  it('can keep its summary from the writer, also once the program no longer has it', async () => {
    const skills = [like({ includesInResponseAgent: false })];
    const server = await start({ twospeed: { skills } });
    const chat = server.chat();
    server.model.onPlan(call('shop_order', { id: 'A1' }));
    await chat.ask('my order?');
    expect(server.model.plans.at(-1)!.text).toContain('has shipped');
    skills.pop();
    await server.restart();
    await chat.ask('what was that?');
    expect(server.model.answers.map(({ text }) => text).join()).not.toContain('has shipped');
  });

  it('is read ahead when it predicts its arguments', async () => {
    const predict = (text: string) => /A\d/.exec(text)?.map((id) => ({ id }))[0];
    const { server, chat } = await serve(like({ predict }), { READ_AHEAD: 'true' });
    await chat.ask('where is A7?');
    expect(chat.of('skill')).toMatchObject([{ summary: "Ana's A7 has shipped." }]);
    expect(server.model.plans.at(-1)!.toolResults).toHaveLength(1);
  });

  it('cannot alter the call that is on record', async () => {
    const run = (args: { id: string }) => ((args.id = 'B2'), new Promise(() => undefined));
    const { server, chat } = await serve(like({ run, effect: 'write' }), {
      SKILL_TIMEOUT_MS: '50',
      CANCEL_GRACE_MS: '0',
    });
    server.model.onPlan(call('shop_order', { id: 'A1' }));
    await chat.say('order it');
    expect((await chat.bubble('notice')).text).toContain('"A1"');
  });

  it.each<[string, () => unknown, string]>([
    ['throws', () => JSON.parse('{') as unknown, 'shop.order failed: '],
    ['rejects', () => Promise.reject(new Error('no database')), 'shop.order failed: no database'],
    ['hangs', () => new Promise(() => undefined), 'took too long'],
    ['returns nothing', () => undefined, 'no status'],
    ['returns text', () => Promise.resolve('shipped'), 'no status'],
  ])('costs one call when it %s', async (_name, fault, summary) => {
    const run = jest.fn(lookUp.run.bind(lookUp)).mockImplementationOnce(fault as () => Promise<SkillResult>);
    const { chat, order } = await serve(like({ run }), { SKILL_TIMEOUT_MS: '300', CANCEL_GRACE_MS: '0' });
    expect([await order(), await order()]).toEqual([['ok'], ['ok']]);
    expect(chat.of('skill')).toMatchObject([
      { status: 'failed', summary: expect.stringContaining(summary) },
      { status: 'success' },
    ]);
  });

  it.each<[string, () => unknown]>([
    ['throw', () => JSON.parse('{') as unknown],
    ['reject', () => Promise.reject(new Error('no database'))],
    ['return a number', () => 7],
  ])('is still asked about when describe and predict %s', async (_name, fault) => {
    const skill = like({ describe: fault, predict: fault, defaultPolicy: 'confirm' });
    const { server, chat } = await serve(skill, { READ_AHEAD: 'true' });
    server.model.onPlan(call('shop_order', { id: 'A1' }));
    await chat.say('my order?');
    expect((await chat.bubble('notice')).text).toBe('OK to run shop.order with id "A1"?');
  });
});

describe('callId', () => {
  const keysOf = ({ runs }: PuppetSkill) => runs.map(({ context }) => context.callId);

  it('differs for each call, in any conversation, also after an erasure', async () => {
    const pay = new PuppetSkill('shop.pay');
    const server = await start({ twospeed: { skills: [pay] } });
    const ask = (id: string) => (
      server.model.onPlan(call('shop_pay')),
      server.chat({}, { id }).ask('pay it')
    );
    for (const id of ['a', 'a', 'b']) await ask(id);
    await server.request('DELETE', '/v1/conversations/a');
    await ask('a');
    expect(new Set(keysOf(pay)).size).toBe(4);
  });

  it("is the first try's for the same speaker's retry after a restart cut it off, until it succeeds", async () => {
    const pay = new PuppetSkill('shop.pay', { slow: true, ignoresAbort: true });
    const server = await start({ twospeed: { skills: [pay] } });
    const chat = server.chat({ speaker: 'Ana' });
    const script = call('shop_pay');
    server.model.onPlan(script, script);
    const { turn_id } = await chat.say('pay it');
    await pay.started();
    await server.restart();
    await question(chat);
    await chat.say('yes');
    (await pay.started(1)).finish({ status: 'unknown', summary: 'The bank hung up.' });
    await chat.ended(turn_id);

    const again = async (speaker: string, run: number, status: SkillResult['status'], asked = true) => {
      server.model.onPlan(script);
      const { turn_id } = await chat.say('pay it', { speaker });
      if (asked) {
        const { approval_id } = await question(chat, run - 1);
        await server.request('POST', `${chat.path}/approvals/${approval_id}`, { approve: true, speaker });
      }
      (await pay.started(run)).finish({ status, summary: 'Answered.' });
      await chat.ended(turn_id);
    };
    await again('Bo', 2, 'failed');
    await again('Ana', 3, 'success');
    await again('Ana', 4, 'success', false);
    const keys = keysOf(pay);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 0, 4]);
  });
});

describe('a provider marked as a skill', () => {
  @Injectable()
  class Orders {
    readonly refunded: unknown[] = [];
  }

  @TwospeedSkill()
  class Refund implements Skill {
    readonly id = 'shop.refund';
    readonly description = 'Refund an order.';
    readonly parameters = { type: 'object' };
    readonly effect = 'write';
    readonly defaultPolicy = 'confirm';

    constructor(@Inject(Orders) private readonly orders: Orders) {}

    run(args: object): Promise<SkillResult> {
      this.orders.refunded.push(args);
      return Promise.resolve({ status: 'success', summary: 'Refunded.' });
    }
  }

  it.each([
    ['a class', [Refund]],
    ['a class with an alias', [Refund, { provide: 'alias', useExisting: Refund }]],
    [
      'a factory',
      [{ provide: 'made', inject: [Orders], useFactory: (orders: Orders) => new Refund(orders) }],
    ],
  ])('is found in a nested module as %s, and waits for its approval', async (_name, providers) => {
    const nested = moduleWith({ imports: [moduleWith({ providers: [Orders, ...providers] })] });
    const { app, model, ask } = await host({}, [nested]);
    model.onPlan(call('shop_refund', { id: 'A1' }));
    expect((await ask('refund it')).at(-1)).toMatchObject({ state: 'awaiting_approval' });
    expect(app.get(Orders).refunded).toEqual([]);
    await ask('yes');
    expect(app.get(Orders).refunded).toEqual([{ id: 'A1' }]);
  });

  it('stops the start if it depends on a request', async () => {
    const providers = [Refund, { provide: Orders, useClass: Orders, scope: Scope.REQUEST }];
    await expect(host({}, [moduleWith({ providers })])).rejects.toThrow(
      'Refund: a skill must be a singleton',
    );
  });

  it('stops the start if its id is taken', async () => {
    await expect(
      host({ skills: [like({ id: 'shop.refund' })] }, [moduleWith({ providers: [Orders, Refund] })]),
    ).rejects.toThrow('Refund (shop.refund): There is already a skill called shop.refund');
  });
});

it('warns of a misspelt keyword or format, which would check nothing', async () => {
  const fields = [{ maximun: 50 }, { format: 'emial' }, { format: 'email', nullable: true, default: '' }];
  const skills = fields.map((field, n) =>
    like({ id: `s${n}`, parameters: { type: 'object', properties: { id: { type: 'string', ...field } } } }),
  );
  const { logs } = await start({ twospeed: { skills } });
  expect(logs.filter(({ msg }) => msg.includes('checks nothing'))).toMatchObject([
    { skill: 's0', cause: expect.stringContaining('maximun') },
    { skill: 's1', cause: expect.stringContaining('emial') },
  ]);
});

it('names every bad skill, and does not start', async () => {
  const schema = (id: unknown) => ({ type: 'object', properties: { id } });
  const faults: [unknown, string][] = [
    [lookUp, '(shop.order): There is already a skill called shop.order'],
    [like({ id: 'clock.now' }), '(clock.now): There is already a skill called clock.now'],
    [like({ id: 'my order' }), '(my order): id must be'],
    [
      like({ id: 'a', effect: 'reads', run: undefined }),
      '(a): effect must be read or write; run must be a function',
    ],
    [like({ id: 'b', defaultPolicy: undefined }), '(b): defaultPolicy must be'],
    [
      like({ id: 'c', parameters: { type: 'string' } }),
      "(c): parameters must be a JSON Schema of type 'object'",
    ],
    [like({ id: 'd', parameters: schema({ type: 'text' }) }), '(d): parameters/properties/id/type must be'],
    [like({ id: 'e', parameters: schema({ $ref: '#/nowhere' }) }), "(e): can't resolve reference #/nowhere"],
    [like({ id: 'f', parameters: schema(String) }), '(f): parameters must be plain JSON'],
    [PuppetSkill, 'it must be an object, not a class'],
    [undefined, 'it must be an object'],
  ];
  const skills = [lookUp, ...faults.map(([skill]) => skill as Skill)];
  const { problems } = (await start({ twospeed: { skills } }).catch((error: unknown) => error)) as {
    problems: string[];
  };
  expect(problems).toEqual(faults.map(([, words]): unknown => expect.stringContaining(words)));
  expect(problems.map((line) => /^skills\[(\d+)]/.exec(line)?.[1])).toEqual(faults.map((_, n) => `${n + 1}`));
});
