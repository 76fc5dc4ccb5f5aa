// A stdio server made with the SDK. Its one tool reports progress `steps` times, or fails with the error `code`.
const { setTimeout } = require('node:timers/promises');
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  McpError,
} = require('@modelcontextprotocol/sdk/types.js');

const server = new Server({ name: 'desk', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: 'book', inputSchema: { type: 'object' } }],
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, { sendNotification }) => {
  const { code, steps = 0 } = params.arguments;
  if (code) throw new McpError(code, 'No table is free');
  const { progressToken } = params._meta;
  for (let progress = 1; progress <= steps; progress++) {
    await setTimeout(100);
    await sendNotification({ method: 'notifications/progress', params: { progressToken, progress } });
  }
  return { content: [{ type: 'text', text: 'Booked.' }] };
});
void server.connect(new StdioServerTransport());
