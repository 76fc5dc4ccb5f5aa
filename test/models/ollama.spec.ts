import { testOnEveryServer } from './every-server';
import { describeWith, useRig } from './rig';
import { MODEL_NAME, postJson } from './servers/model-server';
import { Ollama } from './servers/ollama';

describeWith('ollama')('Ollama', () => {
  const rig = useRig();

  testOnEveryServer(rig, (options) => Ollama.start(options));

  it('drops a message silently in two ways, and the check for lost messages sees both', async () => {
    const ollama = await rig.own(Ollama.start());
    const question = { role: 'user', content: 'Where are my keys?' };
    const figs = (count: number) => ' fig'.repeat(count);
    const seen = async (...messages: { role: string; content: string }[]) => {
      const body = { model: MODEL_NAME, messages };
      const answer = await postJson(`${ollama.origin}/v1/chat/completions`, body);
      return ollama.promptSeen(body, (answer as { usage: { prompt_tokens: number } }).usage.prompt_tokens);
    };

    expect(await seen(question, { role: 'tool', content: figs(100) })).toContain(question.content);
    expect(await ollama.contextTokens()).toBe(4096);
    expect(await seen(question, { role: 'tool', content: figs(4080) })).not.toContain(question.content);
    expect(await seen({ ...question, content: question.content + figs(4200) })).not.toContain(
      question.content,
    );
  });
});
