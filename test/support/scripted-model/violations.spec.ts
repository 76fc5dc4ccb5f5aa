import OpenAI from 'openai';
import { ScriptedModel } from '../scripted-model';

const asks = (name: string, args = '{}') => ({
  role: 'assistant' as const,
  tool_calls: [{ id: 'a', type: 'function' as const, function: { name, arguments: args } }],
});
const result = { role: 'tool', tool_call_id: 'a', content: 'noon' } as const;

it.each([
  ['invalid tool name', [asks('clock.now'), result]],
  ['has no result', [asks('now')]],
  ['answers no open call', [asks('now'), result, result]],
  ['used twice', [asks('now'), result, asks('now'), result]],
  ['not a JSON object', [asks('now', '{'), result]],
])('the scripted server answers 400 and records "%s"', async (violation, messages) => {
  const server = await ScriptedModel.start();
  const client = new OpenAI({ baseURL: server.url, apiKey: 'test' });
  const outcome = await client.chat.completions
    .create({ model: 'any', messages, stream: true })
    .catch((error: unknown) => error);
  await server.close();
  expect(outcome).toMatchObject({ status: 400 });
  expect(server.violations).toEqual([expect.stringContaining(violation)]);
});
