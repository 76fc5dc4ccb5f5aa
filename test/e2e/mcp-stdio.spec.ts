import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StartError } from '../../config/settings';
import { type Clock, SystemClock } from '../../src/runtime/clock';
import { START_WAIT_MS } from '../../src/skills/mcp/mcp.module';
import { eventually } from '../support/eventually';
import { child, mcpSkills, mcpStates, useMcp } from '../support/mcp';
import { call } from '../support/scripted-model';
import type { TestServer } from '../support/test-server';

const { start, launch, folder } = useMcp();
const allowAll = { env: { SKILLS_ALLOW: '*' } };

async function look(server: TestServer, name = 'kid') {
  server.model.onPlan(call(`${name}_look`));
  const chat = server.chat();
  await chat.ask('look around');
  const { summary } = await chat.until('skill');
  return JSON.parse(summary.replace(`${name}.look ran: `, '')) as { pid: number; cwd: string; env: string[] };
}

describe('the reference filesystem server', () => {
  it('writes a file after "yes", and none after "no" or "stop"', async () => {
    const root = folder();
    const script = require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
    const server = await start(
      { files: { command: 'node', args: [script, root] } },
      { env: { SKILLS_READ_ONLY: 'files.read_*' } },
    );

    for (const answer of ['no', 'stop', 'yes']) {
      const path = join(root, `${answer}.txt`);
      server.model.onPlan(call('files_write_file', { path, content: 'figs' }));
      const chat = server.chat();
      await chat.say('write figs to a file');
      expect((await chat.bubble('notice')).text).toBe(
        `OK to run files.write_file with path ${JSON.stringify(path)}, content "figs"?`,
      );
      expect(existsSync(path)).toBe(false);
      await chat.say(answer);
      expect((await chat.ended()).state).toBe(answer === 'stop' ? 'cancelled' : 'completed');
    }
    expect(readFileSync(join(root, 'yes.txt'), 'utf8')).toBe('figs');
    expect(['no.txt', 'stop.txt'].filter((name) => existsSync(join(root, name)))).toEqual([]);

    server.model.onPlan(call('files_read_text_file', { path: join(root, 'yes.txt') }));
    const chat = server.chat();
    await chat.ask('what does it say?');
    expect(chat.of('approval')).toEqual([]);
    expect(chat.of('skill')).toMatchObject([{ summary: 'files.read_text_file ran: figs' }]);
    expect(chat.of('skill')[0]).not.toHaveProperty('details');
    expect(server.logs.filter(({ msg }) => msg === 'An MCP tool is left out')).toEqual([]);
  });
});

describe('a server made with the SDK', () => {
  const desk = { command: process.execPath, args: [join(__dirname, '../support/mcp-sdk-child.cjs')] };

  it.each([
    [{ code: -32000 }, 'failed', 'No table is free'],
    [{ code: -32001 }, 'failed', 'No table is free'],
    [{ code: -32603 }, 'unknown', 'No table is free'],
    [{ steps: 20 }, 'success', 'Booked'],
  ])('called with %j gives %s', async (args, status, words) => {
    const server = await start({ desk }, { env: { SKILLS_ALLOW: '*', SKILL_TIMEOUT_MS: '1500' } });
    server.model.onPlan(call('desk_book', args));
    const chat = server.chat();
    await chat.ask('book a table');
    expect(chat.of('skill')).toMatchObject([{ status, summary: expect.stringContaining(words) }]);
  });
});

describe('a child process', () => {
  it('gets its folder, and no environment but the basics and what its entry names', async () => {
    const cwd = folder();
    const basics = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER'].filter((name) => name in process.env);
    const server = await start({ kid: child('plain', { cwd, env: { COLOUR: 'red' } }) }, allowAll);
    const seen = await look(server);
    expect(seen.cwd).toBe(cwd);
    // macOS adds one of its own.
    expect(seen.env.filter((name) => !name.startsWith('__CF')).sort()).toEqual(['COLOUR', ...basics]);
  });

  it('may have spaces in its name, and policy still reaches its tools', async () => {
    const server = await start({ 'Sales Desk': child() }, { env: { SKILLS_ALLOW: 'Sales_Desk.*' } });
    expect(await mcpStates(server)).toEqual({ 'Sales Desk': 'up' });
    expect((await look(server, 'Sales_Desk')).env).toContain('PATH');
  });

  it('that dies in a call leaves it unknown, and is started again', async () => {
    const server = await start({ kid: child() }, allowAll);
    const first = await look(server);
    server.model.onPlan(call('kid_crash'));
    const chat = server.chat();
    await chat.ask('crash');
    expect(chat.of('skill')).toMatchObject([{ status: 'unknown' }]);
    expect(chat.texts('notice')).toEqual([expect.stringContaining("can't tell whether it went through")]);
    await eventually(async () => (await mcpStates(server)).kid === 'up');
    expect((await look(server)).pid).not.toBe(first.pid);
  });

  it('outlives a shutdown for as long as its call runs, and no longer', async () => {
    const cwd = folder();
    const server = await start({ kid: child('plain', { cwd }) }, allowAll);
    const { pid } = await look(server);
    server.model.onPlan(call('kid_dawdle'));
    const chat = server.chat();
    await chat.say('take your time over this job');
    await eventually(() => existsSync(join(cwd, 'started')));
    await server.restart();
    expect(await chat.until('skill')).toMatchObject({ status: 'success' });
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });
});

describe('a bad server costs only its own tools', () => {
  it('when it is missing or fails at start, with the cause in the log and no secret', async () => {
    const server = await start({
      missing: { command: join(folder(), 'nothing') },
      broken: child('broken', { env: { TOKEN: 'swordfish' } }),
      kid: child(),
    });
    expect(await mcpStates(server)).toEqual({ missing: 'down', broken: 'down', kid: 'up' });
    expect((await mcpSkills(server)).map(({ id }) => id)).toEqual(['kid.look', 'kid.crash', 'kid.dawdle']);

    const linesOf = (name: string) => server.logs.filter(({ mcp_server }) => mcp_server === name);
    await eventually(() => linesOf('missing').length > 2);
    const warnings = (name: string) => linesOf(name).filter(({ level }) => level === 40);
    expect(warnings('missing')).toMatchObject([{ cause: expect.stringContaining('ENOENT') }]);
    expect(warnings('broken')).toMatchObject([{ stderr: expect.stringContaining('token *** has expired') }]);
    expect(JSON.stringify(server.logs)).not.toContain('swordfish');
  });

  it('when it never answers', async () => {
    const real = new SystemClock();
    const clock: Clock = {
      now: () => real.now(),
      after: (delayMs, run) => real.after(delayMs === START_WAIT_MS ? 10 : delayMs, run),
    };
    const server = await launch({ mute: child('mute'), kid: child() }, { clock });
    await eventually(async () => (await mcpStates(server)).kid === 'up');
    expect(await mcpStates(server)).toEqual({ mute: 'connecting', kid: 'up' });
  });

  it('and none for megabytes on stderr, or a list of tools with no end', async () => {
    const server = await start({ kid: child('chatty'), endless: child('endless') }, allowAll);
    expect((await look(server)).env).toContain('PATH');
    expect(JSON.stringify(server.logs)).not.toContain('chatter');
    expect(await mcpSkills(server)).toHaveLength(6);
    expect(server.logs).toContainEqual(
      expect.objectContaining({ mcp_server: 'endless', msg: expect.stringContaining('cut short') }),
    );
  });

  it('and no others for a tool, or a result, that nests without end', async () => {
    const server = await start({ kid: child('deep') }, allowAll);
    expect((await mcpSkills(server)).map(({ id }) => id)).toEqual(['kid.look', 'kid.crash']);
    expect(server.logs).toContainEqual(
      expect.objectContaining({ tool: 'dawdle', cause: expect.stringContaining('levels deep') }),
    );
    server.model.onPlan(call('kid_look'));
    const chat = server.chat();
    await chat.ask('look around');
    expect(chat.of('skill')).toMatchObject([{ status: 'success' }]);
    expect(JSON.stringify(chat.of('skill'))).toContain('nested too deeply');
  });

  it('when it floods stdout', async () => {
    const server = await start({ kid: child('babbling') });
    await eventually(() => server.logs.some(({ cause }) => cause === 'It keeps sending what is not MCP'));
  });
});

it.each(['reminders', 'Weather', 'conversation'])('does not start with a server called %s', async (name) => {
  const starting = start({ [name]: child() });
  await expect(starting).rejects.toThrow(StartError);
  await expect(starting).rejects.toThrow(`mcp.json, entry "${name}": other skills have that name`);
});
