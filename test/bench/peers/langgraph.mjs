import { SystemMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAICompletions } from '@langchain/openai';
import { API_KEY, INSTRUCTIONS, MODEL, clock } from './job.mjs';

// Its own count downloads a tokenizer. It is replaced on the class, because binding tools copies the model.
ChatOpenAICompletions.prototype.getNumTokens = async (content) => Math.ceil(String(content).length / 4);

export function connect(baseURL) {
  const { name, description, schema, execute } = clock;
  const tools = [tool(execute, { name, description, schema })];
  const fields = { model: MODEL, apiKey: API_KEY, configuration: { baseURL } };
  const model = new ChatOpenAICompletions(fields).bindTools(tools);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }, config) => ({
      messages: [await model.invoke([new SystemMessage(INSTRUCTIONS), ...messages], config)],
    }))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition, ['tools', END])
    .addEdge('tools', 'model')
    .compile();
  return () => ({
    async ask(content, onText, signal) {
      const input = { messages: [{ role: 'user', content }] };
      for await (const [chunk, { langgraph_node }] of await graph.stream(input, {
        streamMode: 'messages',
        signal,
      })) {
        if (langgraph_node === 'model') onText(chunk.text);
      }
    },
  });
}
