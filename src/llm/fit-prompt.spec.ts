import fc from 'fast-check';
import { conversation, tool } from '../../test/support/scripted-model/client-rig';
import { createLog } from '../runtime/log';
import type { ChatMessage, ToolSpec } from './chat-model';
import { fitPrompt, sizeOf } from './fit-prompt';
import { textsOf } from './tokens';
import { ToolCatalogue } from './tool-catalogue';

const fit = (messages: readonly ChatMessage[], maxTokens: number, tools: readonly ToolSpec[] = []) =>
  fitPrompt(messages, tools, new ToolCatalogue(createLog('silent')), maxTokens);

const round = (id: string, details: unknown): ChatMessage => ({
  role: 'calls',
  calls: [
    { id, toolId: 'files.read', arguments: '{}', result: JSON.stringify({ status: 'success', details }) },
  ],
});

it('changes nothing that fits', () => {
  const { messages } = conversation(10);
  expect(fit(messages, 8000).messages).toEqual(messages);
});

it('cuts a long result to valid data that says so, in a call and in a note', () => {
  const details = { text: 'word '.repeat(9000), tracking: 'ZX-481' };
  const note = { role: 'note', text: `Results:\n${JSON.stringify({ details })}` } as const;
  for (const message of [round('a', details), note]) {
    const line = textsOf(fit([...conversation(0).messages, message], 1500).messages.at(-1)!).at(-1)!;
    expect(JSON.parse(line.replace('Results:\n', ''))).toMatchObject({
      details: { text: expect.stringMatching(/^word .*more characters\)$/), tracking: 'ZX-481' },
    });
  }
});

it('keeps both ends of a message that is longer than the context', () => {
  const text = `Sum this up: ${'word '.repeat(3000)} in French, please.`;
  expect(textsOf(fit([{ role: 'user', text }], 1000).messages[0]!)[0]).toMatch(
    /^Sum this up: .*left out.* in French, please\.$/,
  );
});

it('shortens descriptions before it leaves a tool out', () => {
  const tools = Array.from({ length: 12 }, (_, index) => ({
    ...tool(`box.tool_${index}`),
    description: `Opens it. ${'More words. '.repeat(60)}`,
  }));
  expect(fit(conversation(0).messages, 2000, tools).tools.map(({ description }) => description)).toEqual(
    tools.map(() => 'Opens it.'),
  );
});

it('fits any turn, and keeps the system message, the latest message and whole turns of history', () => {
  const text = fc
    .tuple(fc.constantFrom('word ', '7', '漢', '{"a":'), fc.nat(16_000))
    .map(([unit, length]) => ''.padEnd(length, unit));
  const turn = fc.array(fc.tuple(fc.boolean(), text), { maxLength: 100, size: 'max' });
  const property = fc.property(
    fc.nat(30),
    turn,
    text,
    fc.nat(150),
    fc.integer({ min: 1500, max: 20_000 }),
    (turns, parts, last, toolCount, maxTokens) => {
      const { messages } = conversation(turns);
      const rest = parts.map(([said, words], index): ChatMessage =>
        said ? { role: 'user', text: words } : round(`c${index}`, words),
      );
      const tools = Array.from({ length: toolCount }, (_, index) => tool(`box.tool_${index}`));
      const prompt = fit(
        [...messages, ...rest, { role: 'user', text: `latest ${last}` }, round('z', last)],
        maxTokens,
        tools,
      );
      const size = sizeOf(prompt);
      expect(size.text + size.tools).toBeLessThanOrEqual(maxTokens);
      expect(prompt.messages[0]).toBe(messages[0]);
      expect(prompt.messages.slice(-2)).toMatchObject([
        { text: expect.stringMatching(/^latest/) },
        { role: 'calls' },
      ]);
      expect(prompt.messages.filter(({ earlier }) => earlier).length % 3).toBe(0);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
