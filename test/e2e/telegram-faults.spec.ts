import { Database } from '../../src/store/database';
import { useCheck } from '../support/check';
import { Deployment } from '../support/deployment';
import { startHttpProxy } from '../support/http-proxy';
import { until } from '../support/peer';
import { ON_POSTGRES } from '../support/postgres';
import { gate, say } from '../support/scripted-model';
import { ANA, BO, SECRET, useTelegram } from '../support/telegram';

const rig = useTelegram();
const WRONG_TOKEN = { TELEGRAM_BOT_TOKEN: `1:${SECRET}` };
const ECHOES_THE_PATH = { error_code: 502, description: `No upstream for /bot666%3A${SECRET}/getMe` };

describe('a failure of Telegram', () => {
  it('from a wrong token is one log line, shows in /ready, and stops nothing else', async () => {
    const { server, telegram, is, complaints } = await rig.start({ env: WRONG_TOKEN });
    await is('rejected');
    await until(() => telegram.called('getMe').length >= 3);
    expect(await server.chat().ask('hello')).toHaveLength(1);
    expect(complaints()).toMatchObject([{ cause: expect.stringContaining('Check TELEGRAM_BOT_TOKEN') }]);
  });

  it('is one log line however it shows, and what was written meanwhile is answered', async () => {
    const { telegram, is, complaints } = await rig.start();
    await is('up');
    telegram.fail('getUpdates', ECHOES_THE_PATH, '<html>Bad Gateway</html>', '{"ok":true,"result":7}');
    telegram.push({});
    await is('unreachable');
    telegram.say('hello');
    await telegram.showing(1);
    await is('up');
    expect(complaints()).toMatchObject([{ cause: expect.stringContaining('No upstream for') }]);
  });

  it('by a second poller is named, and bubbles still go out', async () => {
    const { telegram, model, is, complaints } = await rig.start();
    const thinking = gate();
    model.onPlan(say('done').after(thinking));
    await until(() => telegram.called('getUpdates').length === 2);
    telegram.faults.getUpdates = () => ({ error_code: 409, description: 'Conflict' });
    telegram.say('tell me about Oslo');
    await is('conflict');
    thinking.open();
    await telegram.showing(1);
    expect(complaints()).toMatchObject([{ cause: expect.stringContaining('Another program') }]);
  });
});

describe('sending', () => {
  it('waits as long as a 429 says, while other chats are answered', async () => {
    const { telegram } = await rig.start();
    telegram.fail('sendMessage', { error_code: 429, description: 'Slow', parameters: { retry_after: 2 } });
    const since = Date.now();
    telegram.say('hello', ANA);
    await until(() => telegram.called('sendMessage')[0]);
    telegram.say('hello', BO);
    const [first, second] = await telegram.showing(2);
    expect([first?.chat_id, second?.chat_id]).toEqual([BO, ANA]);
    expect(second!.at - since).toBeGreaterThanOrEqual(2000);
    expect(telegram.called('sendMessage')).toHaveLength(3);
  });

  it('gives up on someone who has blocked the bot, and tries again after a server error', async () => {
    const { telegram, model, chat, complaints } = await rig.start();
    const blocked = { error_code: 403, description: 'Forbidden: bot was blocked by the user' };
    telegram.fail('sendMessage', blocked, ECHOES_THE_PATH);
    model.onAnswer(({ lastUser }) => say(`About ${lastUser}.`));
    telegram.say('Oslo');
    await chat().ended();
    telegram.say('Rome');
    await telegram.showing(1);
    expect(telegram.texts).toEqual(['About Rome.']);
    expect(complaints().map(({ cause }) => cause)).toEqual([
      `403 ${blocked.description}`,
      expect.stringContaining('502'),
    ]);
  });

  it('cuts a long text to fit', async () => {
    const { telegram, model, chat } = await rig.start();
    const text = '😀'.repeat(2100);
    model.onAnswer(say(text));
    telegram.say('smile for me');
    await chat().ended();
    expect(telegram.texts.join('')).toBe(text);
  });

  it('goes through the proxy that the environment names', async () => {
    const proxy = await startHttpProxy();
    const replaced = jest.replaceProperty(process, 'env', { HTTP_PROXY: proxy.url });
    try {
      const TELEGRAM_API_URL = rig.telegram.url.replace('127.0.0.1', 'telegram.invalid');
      const { server, telegram } = await rig.start({ env: { TELEGRAM_API_URL } });
      telegram.say('hello');
      await telegram.showing(1);
      expect(proxy.seen.map(({ target }) => target?.split('/').at(-1))).toContain('sendMessage');
      await server.restart({ TELEGRAM_BOT_TOKEN: undefined });
    } finally {
      replaced.restore();
      await proxy.close();
    }
  });
});

describe('receiving', () => {
  it('takes no update twice, and goes on when Telegram numbers them afresh', async () => {
    const { server, telegram, chat } = await rig.start();
    telegram.say('one');
    const [update] = telegram.updates;
    await telegram.showing(1);
    await server.app.close();
    telegram.updates = [update!];
    await server.boot();
    await telegram.confirmed();
    telegram.nextUpdateId = 5;
    telegram.say('two');
    await telegram.showing(2);
    await until(() => telegram.called('getUpdates').at(-1)?.offset === 6);
    expect((await chat().sync()).of('message').map(({ text }) => text)).toEqual(['one', 'two']);
  });

  it('confirms no update while the database cannot store it', async () => {
    const { server, telegram, chat, is } = await rig.start();
    await is('up');
    const { schema } = server.app.get(Database);
    await schema.alterTable('events').renameTo('away').execute();
    telegram.say('hello');
    await until(() => server.logs.filter(({ conversation }) => conversation === chat().id).length >= 2);
    expect(telegram.updates).toHaveLength(1);
    await schema.alterTable('away').renameTo('events').execute();
    await telegram.showing(1);
    expect((await chat().sync()).of('message')).toHaveLength(1);
  });

  it('passes over an update that it cannot read', async () => {
    const { telegram, complaints } = await rig.start();
    telegram.push({ message: { text: 'no chat', from: { id: ANA } } });
    telegram.say('hello');
    await telegram.showing(1);
    expect(complaints()).toMatchObject([{ update: 1000 }]);
  });

  it('logs a message that is over a limit and says so, and a stop behind it still works', async () => {
    const env = { MAX_MESSAGES_PER_MINUTE: '1', MAX_TEXT_CHARS: '20' };
    const { telegram, model, chat } = await rig.start({ env });
    model.onPlan(say('done').after(gate()));
    for (const text of ['about Oslo', 'about Rome', 'about Bern', 'x'.repeat(21), 'stop']) telegram.say(text);
    expect(await chat().ended()).toMatchObject({ state: 'cancelled' });
    expect((await chat().sync()).of('message')).toHaveLength(5);
    await telegram.showing(2);
    expect(telegram.texts.slice(0, 2)).toEqual([
      expect.stringContaining('send it again'),
      expect.stringContaining('too long'),
    ]);
  });

  it('loses nothing in a crash, and repeats only the send that it cut', async () => {
    const { telegram } = rig;
    const env = { ...telegram.env, REFLEX_REACTIONS: 'off' };
    const deployment = await Deployment.create(ON_POSTGRES ? 'postgres' : 'sqlite', env);
    try {
      deployment.model.onAnswer(({ lastUser }) => say(`About ${lastUser}.`));
      const first = await deployment.start();
      const release = telegram.stall();
      telegram.say('Oslo', ANA);
      const [update] = telegram.updates;
      await until(() => telegram.called('sendMessage')[0]);
      await first.kill();
      release();
      telegram.updates = [update!];
      telegram.say('Rome', BO);
      const second = await deployment.start();
      const chats = [ANA, BO].map((id) => second.chat({}, { id: `telegram:${id}` }));
      for (const chat of chats) await chat.ended();
      expect(telegram.texts.sort()).toEqual(['About Oslo.', 'About Oslo.', 'About Rome.']);
      expect(chats.map((chat) => chat.of('message').length)).toEqual([1, 1]);
      expect(await second.kill('SIGTERM')).toBe(0);
      expect(first.stderr + second.stderr).toBe('');
    } finally {
      await deployment.close();
    }
  }, 90_000);
});

describe('twospeed check', () => {
  const checker = useCheck();
  const lineWith = async (env: object = {}) => {
    const { out, line } = await checker.check({ OPENAI_BASE_URL: undefined, ...rig.telegram.env, ...env });
    expect(out).not.toContain(SECRET);
    return line('Telegram');
  };

  it('tries the token and says what to change, without polling', async () => {
    expect(await lineWith()).toMatch(/^ok: .*@PipBot/);
    expect(await lineWith({ TELEGRAM_ALLOW: undefined })).toMatch(/^note: .*TELEGRAM_ALLOW/);
    expect(await lineWith(WRONG_TOKEN)).toMatch(/^FAIL: .*401.*TELEGRAM_BOT_TOKEN/);
    rig.telegram.webhook = 'https://example.invalid/hook';
    expect(await lineWith()).toMatch(/^FAIL: .*deleteWebhook/);
    rig.telegram.setDown(true);
    expect(await lineWith()).toMatch(/^FAIL: .*TELEGRAM_API_URL/);
    expect(rig.telegram.called('getUpdates')).toEqual([]);
  });
});
