import { EventAdmission } from '../../src/conversation/admission/event-admission';
import { CommandRunner } from '../../src/conversation/hosting/command-runner';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { eventually } from '../support/eventually';
import { stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

/** A turn of Ana's that is under way, and a moment during it at which a stop was said to another instance. */
async function working() {
  const server = await start();
  server.model.onPlan(stall());
  const chat = server.chat();
  const { turn_id } = await chat.say('book a table', { speaker: 'Ana' });
  const keptSince = Date.now();
  await eventually(() => Date.now() > keptSince);
  const arrive = (type: 'cancel' | 'pause') =>
    server.app
      .get(CommandRunner)
      .ask(server.app.get(ConversationHosts).get(chat.id), { kind: 'post', posting: { type, keptSince } });
  return { server, chat, turn_id, arrive };
}

it('a cancel that comes late stops the turns that were open when it was said, and no other', async () => {
  const { chat, turn_id, arrive } = await working();
  const later = await chat.say('tell me a story', { speaker: 'Bo' });
  await arrive('cancel');
  expect([await chat.ended(turn_id), await chat.ended(later.turn_id)]).toMatchObject([
    { state: 'cancelled' },
    { state: 'completed' },
  ]);
});

it.each([
  ['holds the turn', 'backchannel', 'paused'],
  ['does not undo a resume that was said after it', 'resume', 'working'],
])('a pause that comes late %s', async (_, meanwhile, state) => {
  const { chat, arrive } = await working();
  await chat.send(meanwhile);
  await arrive('pause');
  expect(await chat.view()).toMatchObject({ state });
});

it('a cancel that could not be stored is applied after a reload only to the turns that were open', async () => {
  const { server, chat, turn_id } = await working();
  const admission = server.app.get(EventAdmission);
  const host = server.app.get(ConversationHosts).get(chat.id);
  admission.missed(host, { type: 'cancel' });
  const saidBy = Date.now();
  await eventually(() => Date.now() > saidBy);
  const later = await chat.say('tell me a story', { speaker: 'Bo' });
  admission.repeatUnstoredStops(host, host.conversation!);
  expect([await chat.ended(turn_id), await chat.ended(later.turn_id)]).toMatchObject([
    { state: 'cancelled' },
    { state: 'completed' },
  ]);
});
