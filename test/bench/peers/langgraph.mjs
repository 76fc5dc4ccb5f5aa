import { SystemMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAICompletions } from '@langchain/openai';
import { API_KEY, INSTRUCTIONS, MODEL } from './job.mjs';

// Its own count downloads a tokenizer. It is replaced on the class, because binding tools copies the model.
ChatOpenAICompletions.prototype.getNumTokens = async (content) => Math.ceil(String(content).length / 4);

export function connect(baseURL, offered) {
  const tools = offered.map(({ name, description, parameters, execute }) =>
    tool(execute, { name, description, schema: parameters }),
  );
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
  // The history is passed in, which is quicker than a checkpointer.
  return () => {
    let messages = [];
    return {
      async ask(content, onText, signal) {
        const input = { messages: [...messages, { role: 'user', content }] };
        const stream = await graph.stream(input, { streamMode: ['messages', 'values'], signal });
        for await (const [mode, data] of stream) {
          if (mode === 'values') ({ messages } = data);
          else if (data[1].langgraph_node === 'model') onText(data[0].text);
        }
      },
    };
  };
}
