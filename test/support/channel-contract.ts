import type { Channel } from '../../src/channels/channel';
import type { Skill } from '../../src/skills/skill';
import type { Chat } from './chat';
import { until } from './peer';
import { PuppetSkill } from './puppet-skill';
import { call, gate, say } from './scripted-model';
import type { Env, TestServer } from './test-server';

/** One conversation on a channel, from the person's end. */
export interface FarEnd {
  readonly server: TestServer;
  readonly channel: Channel;
  /** The same conversation, by REST. */
  readonly chat: Chat;
  /** What the person has been shown so far. */
  shown(): string[];
  /** The person writes. */
  say(text: string): Promise<unknown>;
  /** The peer shows nothing until the function returned is called. The person can still write. */
  stall(): () => void;
  disconnect(): Promise<unknown>;
  /** Also after a restart of the server. */
  connect(): Promise<unknown>;
  /** Resolves once all that has been shown counts as seen. */
  seen(): Promise<unknown>;
}

const ANSWER = ['first part', 'second part', 'third part'];
const STOPPING = expect.stringContaining('stopping');
const QUESTION = expect.stringMatching(/^OK to .*\?$/);

/** What every channel has to do. */
export function itKeepsTheChannelContract(open: (options: { env: Env; skills: Skill[] }) => Promise<FarEnd>) {
  async function setUp(env: Env = {}) {
    const door = new PuppetSkill('door.open', { policy: 'confirm' });
    const far = await open({ env: { REFLEX_REACTIONS: 'off', ...env }, skills: [door] });
    const { model } = far.server;
    model.onAnswer(say(ANSWER.join('\n\n')));
    const sends = jest.spyOn(far.channel, 'send');
    return {
      far,
      door,
      model,
      chat: far.chat,
      sent: (text: RegExp) => until(() => sends.mock.calls.some(([, bubble]) => text.test(bubble.text))),
      showing: (count: number) => until(() => far.shown().length >= count && far.shown()),
      async write(text: string) {
        const before = (await far.chat.sync()).of('message').length;
        await far.say(text);
        await far.chat.until('message', undefined, before);
      },
      /** Which parts of the answer the model takes as told, at the next message. */
      async told() {
        await far.seen();
        await far.say('what about Rome');
        const plan = await until(() => model.plans.find(({ lastUser }) => lastUser === 'what about Rome'));
        return ANSWER.filter((part) => plan.textsOf('assistant').join().includes(part));
      },
    };
  }

  /** The first bubble is on its way, and the peer is slow to show it. */
  async function midAnswer(env?: Env) {
    const parts = await setUp(env);
    const release = parts.far.stall();
    await parts.write('tell me about Oslo');
    await parts.sent(/^first/);
    return { ...parts, release };
  }

  it('shows bubbles in order, and keeps the turn open until the last is out', async () => {
    const { chat, release, showing, told } = await midAnswer();
    expect((await chat.view()).state).toBe('working');
    expect((await chat.sync()).texts('reply')).toEqual(['first part']);
    release();
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(await showing(3)).toEqual(ANSWER);
    expect(await told()).toEqual(ANSWER);
  });

  it('acknowledges "stop" with no model call, and keeps in history only what was shown', async () => {
    const { chat, model, write, release, showing, told } = await midAnswer();
    await write('stop');
    release();
    expect(await showing(2)).toEqual(['first part', STOPPING]);
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
    expect(model.plans).toHaveLength(1);
    expect(await told()).toEqual(['first part']);
  });

  it('shows no more of the answer after a typed cancel', async () => {
    const { chat, model, write, release, showing } = await midAnswer();
    await chat.send('cancel');
    release();
    model.onAnswer(say('hello there'));
    await write('hi');
    expect(await showing(2)).toEqual(['first part', 'hello there']);
  });

  it('holds the rest at "hold on", and carries on at "go on"', async () => {
    const { chat, write, release, showing } = await midAnswer();
    await write('hold on');
    release();
    const reaction = (await chat.bubble('reflex')).text;
    expect(await showing(2)).toEqual(['first part', reaction]);
    expect((await chat.view()).state).toBe('paused');
    await write('go on');
    expect(await showing(4)).toEqual(['first part', reaction, 'second part', 'third part']);
  });

  it('drops the rest for a correction, and answers that in the same turn', async () => {
    const { chat, model, write, release, showing } = await midAnswer();
    model.onAnswer(say('Paris then'));
    await write('sorry, I meant Paris');
    release();
    expect(await showing(2)).toEqual(['first part', 'Paris then']);
    expect((await chat.ended()).message_ids).toHaveLength(2);
  });

  it('takes no yes for a question that has not been shown', async () => {
    const { far, chat, door, model, write, sent, showing } = await setUp();
    model.onPlan(call('door_open'));
    const release = far.stall();
    await write('open the door');
    await sent(/^OK to/);
    await write('ok');
    release();
    expect(await showing(1)).toEqual([QUESTION]);
    await far.seen();
    expect((await chat.view()).state).toBe('awaiting_approval');
    expect(door.runs).toEqual([]);
    await write('yes');
    await door.started();
  });

  it('ends the turn when the peer is too slow, and still shows every bubble', async () => {
    const { chat, release, showing, told } = await midAnswer({ DELIVERY_TIMEOUT_MS: '300' });
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    release();
    expect(await showing(3)).toEqual(ANSWER);
    expect(await told()).toEqual(ANSWER);
  });

  it('drops what a slow peer has yet to show at "stop", after the turn has ended too', async () => {
    const { chat, model, write, release, showing, told } = await midAnswer({ DELIVERY_TIMEOUT_MS: '300' });
    await chat.ended();
    await write('stop');
    release();
    expect(await showing(2)).toEqual(['first part', STOPPING]);
    expect(model.plans).toHaveLength(1);
    expect(await told()).toEqual(['first part']);
  });

  it('keeps the answer for an absent peer, through a restart, and shows it once', async () => {
    const { far, chat, model, write, showing, told } = await setUp({ DELIVERY_TIMEOUT_MS: '300' });
    const thinking = gate();
    model.onPlan(say('done').after(thinking));
    await write('tell me about Oslo');
    await thinking.reached;
    await far.disconnect();
    thinking.open();
    await chat.ended();
    await far.server.restart();
    expect(far.shown()).toEqual([]);
    await far.connect();
    expect(await showing(3)).toEqual(ANSWER);
    expect(await told()).toEqual(ANSWER);
  });

  it('carries an answer on after a restart, from where it was held', async () => {
    const { far, chat, model, write, release, showing } = await midAnswer();
    await write('hold on');
    release();
    await showing(2);
    await far.seen();
    await far.server.restart();
    await far.connect();
    await write('go on');
    expect((await showing(4)).filter((text) => ANSWER.includes(text))).toEqual(ANSWER);
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(model.plans).toHaveLength(1);
  });
}
