import { Conversations } from '../../src/conversation/conversations';
import { openAiAt } from '../support/openai-chat';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

describe('a reply for speech', () => {
  const markdown =
    '**Am 3. Oktober** spielt die 1. Liga, z. B. in Köln. 🎉\n\n- [Karten](https://example.com)';
  const sentences = ['Am 3. Oktober spielt die 1. Liga, z. B. in Köln.', 'Karten.'];

  it.each([
    [{ MEDIUM: 'speech' }, 'none', sentences],
    [{ MEDIUM: 'speech' }, 'single', [sentences.join(' ')]],
    [{ DELIVERY_TIMEOUT_MS: '20' }, 'delivered', sentences],
    [{}, 'none', markdown.split('\n\n')],
  ])('with %j at the pace %s is %j', async (env, pace, bubbles) => {
    const server = await start({ env });
    server.model.onAnswer(say(markdown));
    expect(await server.chat({ pace, language: 'de' }).ask('Wann spielt die Liga?')).toEqual(bubbles);
    const told = server.model.answers[0]!.system.includes('It will be heard');
    expect(told).toBe(bubbles[0] !== markdown.split('\n\n')[0]);
  });
});

describe('a notice', () => {
  const reminder = 'Reminder: call **Mum** 🎉 on https://example.com/a?b=1';

  it.each([
    [{ MEDIUM: 'speech' }, 'none', 'Reminder: call Mum on example.com'],
    [{}, 'delivered', 'Reminder: call Mum on example.com'],
    [{}, 'none', reminder],
  ])('with %j at the pace %s is %j, but a question keeps every argument whole', async (env, pace, said) => {
    const server = await start({ env, skills: [new PuppetSkill('files.delete', { policy: 'confirm' })] });
    server.model.onPlan(call('files_delete', { path: '**/[a]*' }));
    const chat = server.chat({ pace }, { id: 'den' });
    await chat.say('delete my files');
    await chat.bubble('notice');
    await server.app.get(Conversations).notify('den', reminder);
    await chat.bubble('notice', 1);
    expect(chat.texts('notice')).toEqual(['OK to run files.delete with path "**/[a]*"?', said]);
  });
});

describe('a slow skill', () => {
  async function booking(everyMs: number) {
    const table = new PuppetSkill('table.book', { slow: true });
    const server = await start({ skills: [table], env: { REFLEX_PROGRESS_EVERY_MS: `${everyMs}` } });
    server.model.onPlan(call('table_book', {}));
    const chat = server.chat();
    await chat.say('book a table');
    return { server, chat, run: await table.started() };
  }

  it('is accompanied by signs of life, which end with it', async () => {
    const { chat, run } = await booking(50);
    await chat.bubble('reflex', 2);
    run.finish();
    await chat.ended();
    expect(chat.texts('reflex').slice(0, 3)).toEqual(['one sec', 'thinking…', 'still here']);
    expect(chat.of('bubble').at(-1)).toMatchObject({ kind: 'reply' });
  });

  it('answers "are you still there?" at once, and plans no more for it', async () => {
    const { server, chat, run } = await booking(60_000);
    const { receipt, reflex } = await chat.say('are you still there?');
    expect([receipt.read_as, reflex?.text]).toEqual(['backchannel', 'thinking…']);
    run.finish();
    await chat.ended();
    expect(JSON.stringify(server.model.plans.map(({ said }) => said))).not.toContain('still there');
  });

  it.each([
    [{}, { 'X-Medium': 'speech' }, 'backchannel'],
    [{ MEDIUM: 'speech' }, {}, 'backchannel'],
    [{}, {}, 'message'],
  ])('in an OpenAI stream with %j and %j, reads "hello?" as a %s', async (env, headers, readAs) => {
    const table = new PuppetSkill('table.book', { slow: true });
    const server = await start({ skills: [table], env: { ...env, REFLEX_PROGRESS_EVERY_MS: '50' } });
    server.model.onPlan(call('table_book', {})).onAnswer(say('Booked.'));
    const ask = (content: string) =>
      openAiAt(server.url).chat.completions.create(
        { model: 'twospeed', messages: [{ role: 'user', content }], stream: true },
        { headers: { ...headers, 'X-Conversation-Id': 'den' } },
      );
    const first = await ask('book a table');
    const run = await table.started();
    let heard = '';
    for await (const { choices } of first) {
      heard += choices[0]?.delta.content ?? '';
      if (heard.includes(readAs === 'message' ? 'one sec' : 'still here')) break;
    }
    const second = await ask('hello?');
    run.finish();
    for await (const { choices } of second) heard += choices[0]?.delta.content ?? '';
    expect(heard).toMatch(/Booked\.\s*$/);
    expect(heard.includes('still here')).toBe(readAs === 'backchannel');
    const chat = await server.chat({}, { id: 'openai:den' }).sync();
    const receipts = chat.of('receipt').filter(({ receipt }) => receipt.event === 'message');
    expect(receipts.map(({ receipt }) => receipt.read_as)).toEqual(['message', readAs]);
  });

  it('takes it for a message with the signs off, or with a file', async () => {
    const [off, on] = [await booking(0), await booking(60_000)];
    expect((await off.chat.say('are you still there?')).receipt.read_as).toBe('message');
    expect((await on.chat.say('hello?', { attachments: [{ kind: 'image' }] })).receipt.read_as).toBe(
      'message',
    );
  });
});
