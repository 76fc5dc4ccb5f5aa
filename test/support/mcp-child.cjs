// A stdio MCP server that misbehaves on request. Its first argument is a mood.
const process = require('node:process');
const { createInterface } = require('node:readline');
const { setInterval, setTimeout } = require('node:timers');

const mood = process.argv[2];
const names = ['look', 'crash', 'dawdle'];
// Too deep for `JSON.stringify`, so it is put into the text afterwards.
const DEEP = `${'{"not":'.repeat(20_000)}{}${'}'.repeat(20_000)}`;
const text = (words) => ({ content: [{ type: 'text', text: words }] });

if (mood === 'broken') throw new Error(`The token ${process.env.TOKEN} has expired`);
if (mood === 'chatty') {
  process.stdout.write('Starting up...\n');
  process.stderr.write('chatter\n'.repeat(500_000));
}
// Each line costs the reader an exception, which is slow under Jest, so few must fit in the pipe.
const BABBLE = `${'babble '.repeat(30)}\n`;
if (mood === 'babbling') setInterval(() => process.stdout.write(BABBLE.repeat(300)), 20).unref();

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const reply = (result) =>
      process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result }).replaceAll('"DEEP"', DEEP)}\n`);
    if (id === undefined || mood === 'mute') return;
    if (method === 'initialize') {
      const serverInfo = { name: 'child', version: '1' };
      reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
    } else if (method === 'tools/list') {
      const tools = names.map((name) => ({ name, inputSchema: { type: 'object' } }));
      if (mood === 'deep') tools[0]._meta = tools[2].inputSchema = 'DEEP';
      reply({ tools, nextCursor: mood === 'endless' ? 'more' : undefined });
    } else if (mood === 'deep') {
      reply({ ...text('Seen.'), structuredContent: 'DEEP' });
    } else if (params?.name === 'crash') {
      process.exit(1);
    } else if (params?.name === 'dawdle') {
      require('node:fs').writeFileSync('started', '');
      setTimeout(() => reply(text('finished')), 500);
    } else {
      reply(text(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: Object.keys(process.env) })));
    }
  });
