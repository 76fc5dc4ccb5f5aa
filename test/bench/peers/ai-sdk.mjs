import { createOpenAI } from '@ai-sdk/openai';
import { ToolLoopAgent, jsonSchema, tool } from 'ai';
import { API_KEY, INSTRUCTIONS, MODEL } from './job.mjs';

export function connect(baseURL, offered) {
  const tools = offered.map(({ name, description, parameters, execute }) => [
    name,
    tool({ description, inputSchema: jsonSchema(parameters), execute }),
  ]);
  const agent = new ToolLoopAgent({
    model: createOpenAI({ baseURL, apiKey: API_KEY }).chat(MODEL),
    instructions: INSTRUCTIONS,
    tools: Object.fromEntries(tools),
  });
  return () => {
    const messages = [];
    return {
      async ask(content, onText, abortSignal) {
        messages.push({ role: 'user', content });
        const result = await agent.stream({ messages, abortSignal });
        for await (const piece of result.textStream) onText(piece);
        messages.push(...(await result.response).messages);
      },
    };
  };
}
