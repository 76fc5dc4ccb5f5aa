import { ConversationStore } from '../../src/store/conversation-store';
import { question } from '../support/authority';
import { PuppetSkill } from '../support/puppet-skill';
import { call, calls, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

jest.setTimeout(90_000);

const start = useServers();
const PAGE = 'All work and no play. '.repeat(370);

/** The size of all that commits are given to store, while `work` runs. */
async function charsCommitted(server: TestServer, work: () => Promise<unknown>) {
  const commits = jest.spyOn(server.app.get(ConversationStore), 'commit');
  await work();
  const chars = commits.mock.calls.reduce((sum, [commit]) => sum + JSON.stringify(commit).length, 0);
  commits.mockRestore();
  return chars;
}

const saves = (count: number, round: number) =>
  calls(...Array.from({ length: count }, (_, n) => call('notes_save', { round, n, page: PAGE })));

describe('what a turn writes stays within a few times what it holds', () => {
  it('with 48 calls of 8 KB', async () => {
    const skill = new PuppetSkill('notes.save');
    const server = await start({ skills: [skill] });
    server.model.onPlan(saves(16, 1), saves(16, 2), saves(16, 3), say('done'));
    const chars = await charsCommitted(server, () => server.chat().ask('save my notes'));
    expect(skill.runs).toHaveLength(48);
    expect(chars).toBeLessThan(12 * 48 * PAGE.length);
  });

  it('with 50 messages of 8 KB', async () => {
    const server = await start();
    server.model.onRequest(() => stall());
    const chat = server.chat();
    const chars = await charsCommitted(server, async () => {
      for (let n = 0; n < 50; n++) {
        await chat.say(`${n}. ${PAGE}`);
        await server.model.planAt(n);
      }
      await chat.send('cancel');
      await chat.ended();
    });
    expect(chars).toBeLessThan(8 * 50 * PAGE.length);
  });
});

it('carries a turn on after a restart from its stored patches, with no call run again', async () => {
  const save = new PuppetSkill('notes.save');
  const server = await start({ skills: [save] });
  const list = { list: 'shopping' };
  const add = call('reminders_add_item', { ...list, item: 'figs' });
  server.model.onPlan(saves(5, 1), add, call('reminders_clear_list', list), say('done'));
  const chat = server.chat({ pace: 'none' });
  const { turn_id } = await chat.say('save my notes, add figs and clear the list');
  await question(chat);
  await server.restart();
  await chat.say('yes');
  expect(await chat.ended(turn_id)).toMatchObject({ state: 'completed' });
  expect(chat.of('skill').at(-1)?.summary).toMatch(/^Cleared.*1 item/);
  expect(save.runs).toHaveLength(5);
});
