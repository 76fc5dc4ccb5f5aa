import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from '@openai/agents';
import { API_KEY, INSTRUCTIONS, MODEL } from './job.mjs';

export function connect(baseURL, offered) {
  setTracingDisabled(true);
  const tools = offered.map((one) => tool({ ...one, strict: false }));
  const agent = new Agent({ name: 'Assistant', instructions: INSTRUCTIONS, model: MODEL, tools });
  const modelProvider = new OpenAIProvider({ baseURL, apiKey: API_KEY, useResponses: false });
  const runner = new Runner({ modelProvider, tracingDisabled: true });
  return () => {
    let history = [];
    return {
      async ask(content, onText, signal) {
        const input = [...history, { role: 'user', content }];
        const result = await runner.run(agent, input, { stream: true, signal });
        for await (const piece of result.toTextStream()) onText(piece);
        await result.completed;
        ({ history } = result);
      },
    };
  };
}
