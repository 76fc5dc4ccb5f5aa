import { until } from '../support/peer';
import { ScratchDatabase } from '../support/postgres';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say } from '../support/scripted-model';
import { useTelegram } from '../support/telegram';

describe('two instances with one Telegram bot', () => {
  const rig = useTelegram();
  let database: ScratchDatabase;
  beforeEach(async () => (database = await ScratchDatabase.create()));
  afterEach(() => database.drop());

  it('poll one at a time, serve a chat that the other hosts, and hand over with a question open', async () => {
    const door = new PuppetSkill('door.open', { policy: 'confirm' });
    const options = { env: { DATABASE_URL: database.url }, skills: [door] };
    const { telegram } = rig;
    const first = await rig.start(options);
    await first.is('up');
    const second = await rig.start(options);
    await second.is('standby');

    // This makes the instance that does not poll the host of the conversation.
    const chat = second.chat();
    await chat.send('backchannel');
    second.model.onPlan(call('door_open')).onAnswer(say('It is open.'));
    telegram.say('open the door');
    const [question] = await telegram.showing(1);
    await until(() => telegram.updates.length === 0);
    expect(first.model.plans).toEqual([]);

    await first.server.app.close();
    telegram.press(question!, 'Yes');
    await chat.ended();
    await second.is('up');
    expect(telegram.texts).toEqual([expect.stringMatching(/^OK to/), 'It is open.']);
    expect([door.runs.length, chat.of('message').length, telegram.conflicts]).toEqual([1, 1, 0]);
  }, 60_000);
});
