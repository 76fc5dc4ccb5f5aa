import { createOpenAI } from '@ai-sdk/openai';
import { ToolLoopAgent, tool } from 'ai';
import { API_KEY, INSTRUCTIONS, MODEL, clock } from './job.mjs';

export function connect(baseURL) {
  const { name, description, schema, execute } = clock;
  const agent = new ToolLoopAgent({
    model: createOpenAI({ baseURL, apiKey: API_KEY }).chat(MODEL),
    instructions: INSTRUCTIONS,
    tools: { [name]: tool({ description, inputSchema: schema, execute }) },
  });
  return () => ({
    async ask(prompt, onText, abortSignal) {
      const { textStream } = await agent.stream({ prompt, abortSignal });
      for await (const piece of textStream) onText(piece);
    },
  });
}
