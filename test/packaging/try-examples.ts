import assert from 'node:assert/strict';
import { TwospeedClient } from '../../src/client';
import { ScriptedModel, call, say } from '../support/scripted-model';
import { KEY, tryServer } from './try-server';

interface Visit {
  readonly url: string;
  readonly model: ScriptedModel;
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
    const ask = async (text: string) => {
      const { cursor } = await client.post('ana', { text, speaker: 'Ana', pace: 'single' });
      const seen: string[] = [];
      for await (const event of client.events('ana', { after: cursor, signal })) {
        if (event.type === 'skill') seen.push(event.summary);
        if (event.type === 'bubble' && event.kind !== 'reflex') seen.push(event.text);
        if (event.type === 'bubble' && event.kind === 'notice') break;
        if (event.type === 'turn' && ['completed', 'failed', 'cancelled'].includes(event.state)) break;
      }
      return seen.join(' | ');
    };
    model.reset();
    await converse({ url, model, ask });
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
  return tryExample(project, async ({ url, model, ask }) => {
    const state = async () => {
      const response = await fetch(new URL('/customers/Ana/orders/1001', url));
      return ((await response.json()) as { state: string }).state;
    };
    model.onPlan(call('shop_order', { id: '1001' }));
    assert.equal(await ask('where is my tree?'), 'Order 1001, a fig tree, was shipped. | ok');
    assert.match(JSON.stringify(model.plans[0]?.body), /They ordered a fig tree/);

    model.onPlan(call('shop_refund', { id: '1001' }));
    assert.equal(await ask('I want my money back'), 'OK to refund order 1001?');
    assert.equal(await state(), 'shipped');
    assert.equal(await ask('yes'), 'Order 1001 is refunded. | ok');
    assert.equal(await state(), 'refunded');
  });
}
