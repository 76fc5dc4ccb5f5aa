import assert from 'node:assert/strict';
import { TwospeedClient } from '../../src/client';
import { ScriptedModel, call, say } from '../support/scripted-model';
import { KEY, tryServer } from './try-server';

interface Visit {
  readonly url: string;
  readonly model: ScriptedModel;
  readonly client: TwospeedClient;
  /** Like `ask`, for what follows that cursor. */
  readonly heard: (after: number) => Promise<string>;
  /** Says something as Ana. @returns the skills' summaries and the bubbles, up to a question or the turn's end. */
  readonly ask: (text: string) => Promise<string>;
}

/** Compiles and starts an example as its `npm start` does, with a scripted model. */
async function tryExample(cwd: string, converse: (visit: Visit) => Promise<void>) {
  const model = await ScriptedModel.start();
  // For the turn that every server is given.
  model.onPlan(call('reminders_add_item', { list: 'shopping', item: 'figs' })).onAnswer(say('I added figs.'));

  const whileUp = async (url: string, signal: AbortSignal) => {
    const client = new TwospeedClient({ url, key: KEY });
    const heard = async (after: number) => {
      const seen: string[] = [];
      for await (const event of client.events('ana', { after, signal })) {
        if (event.type === 'skill') seen.push(event.summary);
        if (event.type === 'bubble' && event.kind !== 'reflex') seen.push(event.text);
        if (event.type === 'bubble' && event.kind === 'notice') break;
        if (event.type === 'turn' && ['completed', 'failed', 'cancelled'].includes(event.state)) break;
      }
      return seen.join(' | ');
    };
    const ask = async (text: string) =>
      heard((await client.post('ana', { text, speaker: 'Ana', pace: 'single' })).cursor);
    model.reset();
    await converse({ url, model, client, heard, ask });
    assert.deepEqual(model.violations, []);
  };
  const launch = { command: ['npm', 'start'], cwd, env: { OPENAI_BASE_URL: model.url }, whileUp };
  await tryServer(launch).finally(() => model.close());
}

export function tryMinimal(project: string) {
  return tryExample(project, async ({ model, ask }) => {
    model.onPlan(call('dice_roll', { sides: 6 }));
    assert.match(await ask('roll a die'), /^The 6-sided die shows [1-6]\. \| ok$/);
  });
}

export function tryShop(project: string) {
  return tryExample(project, async ({ url, model, client, heard, ask }) => {
    const refunded = async (id: string) => {
      const response = await fetch(new URL(`/customers/Ana/orders/${id}`, url));
      return ((await response.json()) as { refunded?: number }).refunded;
    };
    model.onPlan(call('shop_refund', { id: '1003', amount: 20 }));
    assert.equal(await ask('refund the trowel'), 'Refunded 20 for order 1003. | ok');
    assert.match(JSON.stringify(model.plans[0]?.body), /They ordered a fig tree/);

    model.onPlan(call('shop_refund', { id: '1001', amount: 120 }));
    assert.match(await ask('refund the tree'), /^I need approval before I can refund 120 for order 1001/);
    model.onPlan(call('shop_order', { id: '1001' }));
    assert.equal(await ask('did you send my tree?'), 'Order 1001, a fig tree, was shipped. | ok');
    const [review, ...others] = (await client.approvals()).approvals;
    assert.deepEqual([review?.rule, review?.arguments, others], ['over 50', { id: '1001', amount: 120 }, []]);

    await client.handOver('ana', 'staff');
    await client.say('ana', 'What is wrong with the tree?', { author: 'Sam' });
    const { turn_id, reflex } = await client.post('ana', { text: 'it has no leaves', speaker: 'Ana' });
    assert.deepEqual([turn_id, reflex], [null, null]);
    await client.answerApproval('ana', review!.approval_id, { approve: true, speaker: 'Sam' });
    assert.deepEqual([await refunded('1003'), await refunded('1001')], [20, undefined]);

    const { cursor } = await client.read('ana');
    await client.handOver('ana', 'agent');
    assert.equal(await heard(cursor), 'Refunded 120 for order 1001. | ok');
    assert.equal(await refunded('1001'), 120);
    assert.match(JSON.stringify(model.answers.at(-1)?.body), /Sam.*What is wrong.*no leaves/);
  });
}
