import { Log } from '../../src/runtime/log';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, httpError, say } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();
const INFO = 30;

const linesOf = (server: TestServer, message: string) => server.logs.filter(({ msg }) => msg === message);
const modelState = async (server: TestServer) => (await server.request('GET', '/ready')).body.model;

describe('the log', () => {
  it('has one line for each turn that ends, and above debug level no word of it and no key', async () => {
    const server = await start({ env: { OPENAI_API_KEY: 'sk-zebra' } });
    server.model.onPlan(call('reminders_add_item', { item: 'zebra' })).onAnswer(say('Added the zebra.'));
    const chat = server.chat();
    const { turn_id } = await chat.say('add a zebra');
    await chat.ended(turn_id);

    expect(linesOf(server, 'A turn ended')).toMatchObject([
      { level: INFO, conversation: chat.id, turn: turn_id, state: 'completed' },
    ]);
    expect(JSON.stringify(server.logs.filter(({ level }) => level >= INFO))).not.toContain('zebra');
    expect(JSON.stringify(server.logs)).not.toContain('sk-zebra');
  });

  it("gives each model failure its own turn's ids, when turns overlap", async () => {
    const server = await start({ env: { RESPONSE_OVERLAP: 'false' } });
    const both = gate();
    server.model.onPlan(httpError(401).after(both), httpError(404, 'model x not found').after(both));
    const [first, second] = [server.chat(), server.chat()];
    const { turn_id } = await first.say('hello');
    await server.model.planAt(0);
    await second.say('hello');
    await server.model.planAt(1);
    both.open();
    await Promise.all([first.ended(), second.ended()]);

    const failureIn = (id: string) =>
      linesOf(server, 'A model call failed').find((l) => l.conversation === id);
    expect(failureIn(first.id)).toMatchObject({ turn: turn_id });
    expect(failureIn(first.id)?.cause).toContain('Check OPENAI_API_KEY');
    expect(failureIn(second.id)?.cause).toContain('Check MODEL_NAME');
  });

  it("gives a skill's lines the ids, but not those of what it leaves running", async () => {
    const later = gate();
    const skill = new PuppetSkill('lamp.on');
    const server = await start({ skills: [skill] });
    const log = server.app.get(Log);
    jest.spyOn(skill, 'run').mockImplementation(() => {
      log.info({}, 'during');
      log.info({ conversation: 'another' }, 'elsewhere');
      void later.pass().then(() => log.info({}, 'after'));
      return Promise.resolve({ status: 'success', summary: 'On.' });
    });
    server.model.onPlan(call('lamp_on'));
    const chat = server.chat();
    await chat.ask('lamp on');
    later.open();
    await later.pass();

    const ids = (message: string) => linesOf(server, message).map((line) => [line.conversation, line.turn]);
    expect(ids('during')).toEqual([[chat.id, chat.of('turn')[0]!.turn_id]]);
    expect(ids('elsewhere')).toEqual([['another', undefined]]);
    expect(ids('after')).toEqual([[undefined, undefined]]);
  });
});

describe('/ready', () => {
  it('follows how the last model call went, and stays ready', async () => {
    const server = await start();
    expect(await modelState(server)).toBe('untried');
    server.model.onRequest(() => httpError(401));
    await server.chat().ask('hello');
    expect(await server.request('GET', '/ready')).toMatchObject({ status: 200, body: { model: 'rejected' } });
    server.model.reset();
    await server.chat().ask('hello');
    expect(await modelState(server)).toBe('up');
  });

  it('says that there is no model', async () => {
    expect(await modelState(await start({ model: false }))).toBe('off');
  });
});
