import { Deployment } from '../support/deployment';
import { OpenAiChat } from '../support/openai-chat';
import { call, gate, say } from '../support/scripted-model';

jest.setTimeout(120_000);

it('holds a turn for a hang-up at an instance that does not own it, and resumes it from there', async () => {
  const deployment = await Deployment.create('postgres');
  try {
    const [owner, other] = await Promise.all([deployment.start(), deployment.start()]);
    const chat = new OpenAiChat(owner);
    await chat.ask('hello');
    const planning = gate();
    deployment.model.onPlan(call('bank_pay', { to: 'Bob' }).after(planning)).onAnswer(say('Paid.\n\nDone.'));
    const { hangUp } = await chat.open('please pay Bob', other.url);
    await planning.reached;
    hangUp();
    await chat.held();
    planning.open();
    expect(deployment.runs('Bob')).toBe(0);
    expect(await chat.ask('mm-hm', other.url)).toBe('Paid.\n\nDone.');
    expect([deployment.runs('Bob'), owner.faults, other.faults]).toEqual([1, [], []]);
  } finally {
    await deployment.close();
  }
});
