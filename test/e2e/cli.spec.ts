import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { version } from '../../package.json';
import { Conversations } from '../../src';
import { chat } from '../../src/cli/chat';
import type { ChatOptions } from '../../src/cli/command';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, say, stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const PROCESS_TIMEOUT_MS = 120_000;

/** Everything that some streams have given, as text. */
class Capture {
  text = '';
  private changed = gate();

  constructor(...streams: NodeJS.ReadableStream[]) {
    for (const stream of streams) {
      stream.setEncoding('utf8').on('data', (chunk: string) => {
        this.text += chunk;
        this.changed.open();
      });
    }
  }

  async until(part: string) {
    while (!this.text.includes(part)) await (this.changed = gate()).pass();
  }
}

function startChat(options: Partial<ChatOptions>, { isTTY = false, env = {} } = {}) {
  const stream = () => Object.assign(new PassThrough(), { isTTY });
  const stdio = { stdin: stream(), stdout: stream(), stderr: stream(), env };
  const all = { url: undefined, key: undefined, speaker: 'Ana', conversation: 'c', ...options };
  const code = chat(all, stdio, new AbortController());
  return { code, stdin: stdio.stdin, out: new Capture(stdio.stdout), err: new Capture(stdio.stderr) };
}

async function pipe(input: string, options: Partial<ChatOptions>) {
  const { code, stdin, out, err } = startChat(options);
  stdin.end(input);
  return { code: await code, out: out.text, err: err.text };
}

describe('a piped chat', () => {
  it('answers each line in turn, approvals included, in plain text', async () => {
    const book = new PuppetSkill('table.book', { policy: 'confirm' });
    const server = await start({ skills: [book], env: { API_KEYS: 'key' } });
    server.model.onPlan(call('table_book', { seats: 2 })).onAnswer(say('booked\x1b[2J'));
    const { code, out, err } = await pipe('book a table please\n\n/approve\nhello', {
      url: server.url,
      key: 'key',
    });
    expect({ code, err }).toEqual({ code: 0, err: '' });
    expect(out.split('\n')).toEqual([
      '> book a table please',
      expect.stringMatching(/^ {2}~ .+ {2}\(\d+ ms\)$/),
      expect.stringMatching(/^ {2}! OK to /),
      '  ? table.book {',
      '      "seats": 2',
      '    }',
      '    Answer yes or no.',
      '  · table.book: approval granted',
      '  · table.book: success',
      '  < booked\\u001b[2J',
      '> hello',
      '  < booked\\u001b[2J',
      '',
    ]);
  });

  it('leaves an approval waiting, for the next chat to answer', async () => {
    const book = new PuppetSkill('table.book', { policy: 'confirm' });
    const server = await start({ skills: [book] });
    server.model.onPlan(call('table_book'));
    expect((await pipe('book a table\n', { url: server.url })).err).toContain('still waiting');
    const { out } = await pipe('never mind\n', { url: server.url });
    expect(out).toMatch(/^ {2}\? table\.book.*· cancelled\n$/s);
    expect(book.runs).toEqual([]);
  });

  it('answers several reviews, each after showing it, and not in the name of whoever asked', async () => {
    const refund = new PuppetSkill('shop.refund', { policy: 'review' });
    const env = { API_KEYS: 'client', ADMIN_KEYS: 'admin' };
    const server = await start({ skills: [refund], env });
    const log = server.chat({ speaker: 'Ana', pace: 'none' }, { id: 'c', key: 'client' });
    for (const [index, order] of ['A1', 'B2', 'C3'].entries()) {
      server.model.onPlan(call('shop_refund', { order }));
      await log.say(`refund ${order}`);
      await log.until('approval', () => true, index);
    }
    await pipe('/deny\n', { url: server.url, key: 'client' });
    const { out } = await pipe('/approve\n/deny\n', { url: server.url, key: 'admin' });
    expect(out).toMatch(/A1.*B2.*granted.*A1.*denied/s);
    expect(refund.runs.map(({ args }) => args.order)).toEqual(['B2']);
    expect((await log.sync()).of('approval').flatMap(({ answered_by }) => answered_by ?? [])).toEqual([
      'Ana',
      'admin',
      'admin',
    ]);
  });

  it('shows a handover, and who of staff wrote a bubble', async () => {
    const server = await start();
    const staff = server.app.get(Conversations);
    const { code, stdin, out } = startChat({ url: server.url });
    stdin.write('hello\n');
    await out.until('< ok');
    await staff.handOver('c', 'staff');
    await staff.say('c', 'Yes?', { author: 'Sam' });
    stdin.end('my teapot broke\n');
    expect(await code).toBe(0);
    expect(out.text).toContain('  · with staff\n  ! Sam: Yes?\n> my teapot broke\n');
  });

  it('fails, and says why, for a wrong key, a refused line, a bad URL or no server', async () => {
    const server = await start({ env: { API_KEYS: 'key', MAX_TEXT_CHARS: '5' } });
    const { url } = server;
    const failure = (part: string) => ({ code: 1, out: '', err: expect.stringContaining(part) });
    expect(await pipe('hi\n', { url })).toEqual(failure('--key'));
    expect(await pipe('far too long\nhi\n', { url, key: 'key' })).toEqual(failure('MAX_TEXT_CHARS'));
    expect(await pipe('hi\n', { url: 'localhost' })).toEqual(failure('http://'));
    await server.restart();
    expect(await pipe('hi\n', { url })).toEqual(failure('Is the server running?'));
  });
});

describe('a chat in a terminal', () => {
  it('keeps a half-typed line and its cursor while an answer and a reminder arrive', async () => {
    const server = await start();
    const slow = gate();
    server.model.onPlan(call('reminders_add_item', { item: 'stretch', when: 'in 1 second' }).after(slow));
    const { code, stdin, out } = startChat({ url: server.url }, { isTTY: true });
    stdin.write('remind me to stretch\r');
    await slow.reached;
    stdin.write('half d\x1b[D');
    slow.open();
    await out.until('\x1b[36m  < ok');
    await out.until('! Reminder: stretch');
    expect(out.text.split('\n').at(-1)).toContain('> half d');
    stdin.write('type\r');
    await server.chat({}, { id: 'c' }).until('message', ({ text }) => text === 'half typed');
    stdin.write('\x04');
    expect(await code).toBe(0);
  });

  it('cancels a turn on Ctrl-C and leaves on the next, with no colour under NO_COLOR', async () => {
    const server = await start();
    server.model.onPlan(stall());
    const { code, stdin, out } = startChat({ url: server.url }, { isTTY: true, env: { NO_COLOR: '1' } });
    stdin.write('book a table please\r');
    await out.until(' ms)');
    await server.model.planAt(0);
    stdin.write('\x03');
    await out.until('· cancelled');
    stdin.write('\x03');
    expect(await code).toBe(0);
    expect(out.text).not.toMatch(/\[[\d;]*m/);
  });
});

describe('the twospeed command', () => {
  const folder = mkdtempSync(join(tmpdir(), 'twospeed-cli-'));
  const children: ChildProcess[] = [];
  afterEach(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  function run(args: string[], settings: Record<string, string> = {}) {
    const root = join(__dirname, '../..');
    const nowhere = 'http://127.0.0.1:9/';
    const env = {
      SWC_NODE_PROJECT: join(root, 'tsconfig.json'),
      PORT: '0',
      WEATHER_URL: nowhere,
      GEOCODING_URL: nowhere,
      ...settings,
    };
    const node = ['-r', require.resolve('@swc-node/register'), join(root, 'src/cli/main.ts')];
    // In a folder of its own, so that it finds no .env and keeps its database there.
    const child = spawn(process.execPath, [...node, ...args], { cwd: folder, env });
    children.push(child);
    const output = new Capture(child.stdout, child.stderr);
    const ended = once(child, 'close').then(([code]) => ({ code: code as number, text: output.text }));
    return { child, output, ended };
  }

  it('prints its version, and exits with 2 when misused', async () => {
    expect(await run(['--version']).ended).toEqual({ code: 0, text: `${version}\n` });
    expect(await run(['talk']).ended).toEqual({ code: 2, text: expect.stringContaining('--help') });
  });

  it(
    'chats with a server of its own and stops it, then with one that is running',
    async () => {
      const alone = run(['chat'], { EDGE_SECRET: 'only-for-edge-agents' });
      alone.child.stdin.end('add figs to my shopping list\n');
      expect(await alone.ended).toEqual({ code: 0, text: expect.stringContaining('< Added "figs"') });

      const server = run(['serve'], { API_KEYS: 'key' });
      await server.output.until('twospeed is listening');
      const [, port = ''] = /127\.0\.0\.1:(\d+)/.exec(server.output.text)!;
      const guest = run(['chat'], { API_KEYS: 'key', PORT: port, DATABASE_URL: 'sqlite::memory:' });
      guest.child.stdin.end("what's on my shopping list?\n");
      expect(await guest.ended).toEqual({ code: 0, text: expect.stringMatching(/< .*figs/) });
      server.child.kill('SIGTERM');
      expect((await server.ended).code).toBe(0);
    },
    PROCESS_TIMEOUT_MS,
  );
});
