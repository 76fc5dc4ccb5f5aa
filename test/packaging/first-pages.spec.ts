import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import TelegramServer from 'telegram-test-api';
import { declarationsOf } from '../../config/setting';
import { Settings, sectionsOf } from '../../config/settings';
import { Chat } from '../support/chat';
import { COMPILER_TIMEOUT_MS } from '../support/compile';
import { until } from '../support/peer';
import { ScriptedModel, call, say } from '../support/scripted-model';
import { ServerProcess, compileServer } from '../support/server-process';
import { ROOT } from './settings-docs';
import { Terminal } from './terminal';

/** Commands that are left out of the blocks that hold them, and why. */
const COMMANDS_NOT_RUN = {
  'npm ci': 'It needs the registry. `npm run check:packaging` runs it.',
  'npm test': 'It is this suite.',
  'ollama pull qwen3': 'It downloads a model.',
};
/** Whole blocks that are not run, by some of their text, and why. */
const BLOCKS_NOT_RUN = {
  'ollama serve': 'It needs Ollama. `npm run test:models` runs against it.',
  ' 0.000  Ana': 'It is a record of `npm run demo`, and its order depends on timing.',
};
const NOT_OUR_SETTINGS = ['OLLAMA_CONTEXT_LENGTH'];

/** Checks `app.ts` against the source's types, and writes `app.js`. The compiler is much slower inside Jest. */
const COMPILE_APP = `
  const ts = require('typescript');
  const { compilerOptions } = require(${JSON.stringify(join(ROOT, 'tsconfig.json'))});
  const paths = { twospeed: [${JSON.stringify(join(ROOT, 'src/index.ts'))}] };
  const settings = { ...compilerOptions, types: ['node'], rootDir: '/', declaration: false, paths };
  const program = ts.createProgram(['app.ts'], ts.convertCompilerOptionsFromJson(settings, process.cwd()).options);
  const app = program.getSourceFile('app.ts');
  const errors = [...program.getSyntacticDiagnostics(app), ...program.getSemanticDiagnostics(app)];
  program.emit(app, (name, text) => name.endsWith('.js') && ts.sys.writeFile('app.js', text));
  console.log(errors.map((error) => ts.flattenDiagnosticMessageText(error.messageText, ' ')).join(' ') || 'compiled');
`;

const tokens = ['README.md', 'docs/getting-started.md'].flatMap((page) =>
  new MarkdownIt().parse(readFileSync(join(ROOT, page), 'utf8'), {}),
);
const blocks = tokens.flatMap(({ type, content }) => (['fence', 'code_block'].includes(type) ? content : []));
const inlineCode = tokens
  .flatMap(({ children }) => children ?? [])
  .flatMap(({ type, content }) => (type === 'code_inline' ? content : []));

const claimed = new Set<string>();

/** The one block with this text. Call it outside a test, so that the block counts even when tests are filtered. */
function block(text: string | RegExp) {
  const [found, ...others] = blocks.filter((code) =>
    typeof text === 'string' ? code.includes(text) : text.test(code),
  );
  if (!found || others.length > 0) throw new Error(`Exactly one block should have ${String(text)}`);
  claimed.add(found);
  return found;
}

const valueOf = (name: string, code: string) =>
  new RegExp(`\\b${name}=("[^"]+"|\\S+)`).exec(code)![1]!.replaceAll('"', '');

const root = realpathSync(mkdtempSync(join(tmpdir(), 'twospeed-pages-')));
const dist = join(root, 'dist');

jest.setTimeout(COMPILER_TIMEOUT_MS);
beforeAll(() => {
  compileServer(dist);
  writeFileSync(join(dist, 'main.js'), "require('./src/main');");
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A reader with a terminal and a model server of their own. */
function reader(terminal: Terminal, model: ScriptedModel) {
  /** Runs a block as written, but for its addresses and `COMMANDS_NOT_RUN`. */
  function run(code: string, serverUrl = 'http://127.0.0.1:9') {
    const commands = code
      .replace(/(?<=^|&& )\w[\w ]*?(?= *(?:&&|#|$))/gm, (command) =>
        command in COMMANDS_NOT_RUN ? 'true' : command,
      )
      .replaceAll('127.0.0.1:3000', new URL(serverUrl).host)
      .replaceAll('http://127.0.0.1:11434/v1', model.url)
      .replaceAll('HOST=0.0.0.0', 'HOST=127.0.0.1');
    expect(commands).not.toMatch(/:\/\/(?!127\.0\.0\.1:)/);
    return terminal.run(commands);
  }

  /** Runs a block that ends with a server listening. */
  async function start(code: string) {
    const { input: output, 1: url = '' } = await run(code).prints(/"url":"([^"]+)".*twospeed is listening/);
    const server = {
      url,
      request: ServerProcess.prototype.request.bind<ServerProcess['request']>({ url }),
    };
    return { ...server, output, chat: (key?: string) => new Chat(server, 'home', {}, { key }) };
  }

  return { terminal, model, run, start };
}

/** These tests mostly wait for processes to start, so they run side by side. */
function follows(title: string, steps: (rig: ReturnType<typeof reader>) => Promise<void>) {
  it.concurrent(title, async () => {
    const [terminal, model] = [new Terminal(dist), await ScriptedModel.start()];
    try {
      await steps(reader(terminal, model));
      expect(model.violations).toEqual([]);
    } finally {
      await terminal.close();
      await model.close();
    }
  });
}

/** Enough of a model to pass `npm run check`. */
function callTheWeatherTool(model: ScriptedModel) {
  model.onRequest(({ isPlan, toolResults, lastUser }) =>
    isPlan && toolResults.length === 0 && lastUser.includes('Oslo')
      ? call('weather_forecast', { location: 'Oslo' })
      : say('ready'),
  );
}

describe('a reader of the README and getting started', () => {
  const [install, voice] = [block('npm ci && npm test'), block('/v1/chat/completions')];
  follows(
    'starts a server with a console, which streams a reaction and then the answer to a voice stack',
    async ({ run, start }) => {
      const { url } = await start(install);
      expect(await (await fetch(url)).text()).toContain('<title>');

      const { input } = await run(voice, url).prints(/data: \[DONE]/);
      const [reaction, ...answer] = [...input.matchAll(/"content":"(.+?)(?<!\\)"/g)]
        .map(([, text]) => text!)
        .filter((text) => /^\s*\w/.test(text));
      expect(reaction).not.toContain('figs');
      expect(answer.join('')).toMatch(/Added .*figs/);
    },
  );

  const bot = block('TELEGRAM_BOT_TOKEN=');
  follows(
    'starts a Telegram bot that serves the listed person, and tells a stranger their id',
    async ({ terminal, start }) => {
      const emulator = new TelegramServer({ host: '127.0.0.1' });
      emulator.config.port = 0;
      await emulator.start();
      try {
        const { port } = (emulator as unknown as { server: { address(): AddressInfo } }).server.address();
        terminal.env.TELEGRAM_API_URL = emulator.config.apiURL = `http://127.0.0.1:${port}`;
        await start(bot);
        for (const id of [Number(valueOf('TELEGRAM_ALLOW', bot)), 4242]) {
          const person = emulator.getClient(valueOf('TELEGRAM_BOT_TOKEN', bot), { userId: id, chatId: id });
          await person.sendMessage(person.makeMessage('put figs on my shopping list'));
        }
        const sent = () =>
          emulator.storage.botMessages.map(({ message }) => (message as { text: string }).text);
        await until(() => ['Added', '4242'].every((part) => sent().join().includes(part)));
        expect(sent().filter((text) => text.includes('Added "figs"'))).toHaveLength(1);
      } finally {
        await terminal.close();
        await emulator.stop();
      }
    },
  );

  const nest = block('TwospeedModule.forRoot');
  follows('compiles the Nest module, whose skill then runs', async ({ terminal, model, run, start }) => {
    terminal.write('app.ts', nest);
    terminal.write('compile.js', COMPILE_APP);
    await run('node compile.js').prints(/^compiled$/m);

    terminal.write(
      'main.js',
      `require('@nestjs/core').NestFactory.create(require('./app').AppModule).then(async (app) => {
        await app.listen(0, '127.0.0.1');
        console.log(JSON.stringify({ url: await app.getUrl(), msg: 'twospeed is listening' }));
      });`,
    );
    terminal.env.OPENAI_BASE_URL = model.url;
    model.onPlan(call('shop_order', { id: '7' }));
    await (await start('node main.js')).chat('secret').ask('where is order 7?');
    expect(model.requests.at(-1)?.text).toContain('Order 7 has shipped.');
  });

  const [firstStart, http] = [block(/^npm ci && npm start\n$/), block('text/event-stream')];
  follows(
    'starts a server that answers curl and `npm run chat`, and keeps its data where the page says',
    async ({ terminal, run, start }) => {
      const { url } = await start(firstStart);
      await run(http, url).prints(/^\{.*"turn_id".*data: .*Added \\"figs/s);
      terminal.env.TWOSPEED_URL = url;
      await run('echo "put dates on my shopping list" | npm run chat').prints(/Added "dates"/);
      expect(
        existsSync(
          join(
            terminal.folder,
            inlineCode.find((code) => code.endsWith('.db'))!,
          ),
        ),
      ).toBe(true);
    },
  );

  const [openAi, persona] = [block(/^OPENAI_API_KEY=/), block('PERSONA=')];
  follows(
    'gives the model the OpenAI key, and the voice and job in .env',
    async ({ terminal, model, start }) => {
      terminal.env.OPENAI_BASE_URL = model.url;
      terminal.write('.env', persona);
      await (await start(openAi)).chat().ask('tell me a story');
      const { headers, system } = await model.answerAt(0);
      expect(headers.authorization).toBe(`Bearer ${valueOf('OPENAI_API_KEY', openAi)}`);
      for (const name of ['AGENT_NAME', 'PERSONA', 'INSTRUCTIONS', 'VALUES'])
        for (const line of valueOf(name, persona).split('\n')) expect(system).toContain(line);
    },
  );

  const ollama = block('ollama pull');
  follows("checks and uses the model at Ollama's address", async ({ model, start }) => {
    callTheWeatherTool(model);
    const { output, chat } = await start(ollama);
    expect(output).toMatch(/^ok +tool calls/m);
    expect(await chat().ask('tell me a story')).toEqual(['ready']);
    expect(model.requests.at(-1)?.body.model).toBe(/ollama pull (\S+)/.exec(ollama)![1]);
  });

  const check = block('--scenarios');
  follows(
    'checks the settings, and plays as many scenarios as the page says',
    async ({ terminal, model, run }) => {
      terminal.env.OPENAI_BASE_URL = model.url;
      callTheWeatherTool(model);
      const [, played] = await run(check).prints(/^ok +database.*^\d+ of (\d+) passed/ms);
      expect(check).toContain(`# ${played} short conversations`);
    },
  );

  const [mcpJson, mcp] = [block('"mcpServers"'), block('MCP_CONFIG=')];
  follows(
    'adds MCP tools, of which a read just runs and a write waits for "yes"',
    async ({ terminal, model, start }) => {
      const notes = join(terminal.folder, 'notes');
      const path = join(notes, 'figs.txt');
      mkdirSync(notes);
      terminal.write('mcp.json', mcpJson.replace('/home/you/notes', notes));
      terminal.env.OPENAI_BASE_URL = model.url;
      const chat = (await start(mcp)).chat();

      model.onPlan(call('files_write_file', { path, content: 'ripe by Friday' }));
      await chat.say('write a note about the figs');
      expect((await chat.bubble('notice')).text).toContain('files.write_file');
      expect(existsSync(path)).toBe(false);
      await chat.say('yes');
      await chat.ended();
      expect(readFileSync(path, 'utf8')).toBe('ripe by Friday');

      model.reset();
      model.onPlan(call('files_read_text_file', { path }));
      await chat.ask('read the note about the figs');
      expect(model.plans.at(-1)?.toolResults.at(-1)).toContain('ripe by Friday');
    },
  );

  const keys = block('HOST=0.0.0.0');
  follows('sets a client key and an admin key', async ({ start }) => {
    const { request, output } = await start(keys);
    const [, clientKey, adminKey] = /client key: (\w{64}), admin key: (\w{64})/.exec(output)!;
    const answers = [undefined, clientKey, adminKey].map((key) =>
      request('GET', '/v1/approvals', undefined, { key }),
    );
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([401, 403, 200]);
  });
});

describe('both pages', () => {
  for (const text of Object.keys(BLOCKS_NOT_RUN)) block(text);
  const code = [...blocks, ...inlineCode].join('\n');
  const all = (pattern: RegExp) => [...code.matchAll(pattern)].map(([name]) => name);

  it('have no block that is neither run nor named with a reason', () => {
    expect(blocks.filter((text) => !claimed.has(text))).toEqual([]);
    for (const command of Object.keys(COMMANDS_NOT_RUN)) expect(code).toContain(command);
  });

  it('name only settings that exist', () => {
    const settings = sectionsOf(new Settings()).flatMap(([, section]) =>
      declarationsOf(section).flatMap(({ names }) => names),
    );
    const named = all(/(?<![$\w])[A-Z][A-Z_]{3,}(?=[=:]|$)/gm);
    expect(new Set(named.filter((name) => !settings.includes(name)))).toEqual(new Set(NOT_OUR_SETTINGS));
  });

  it('name only npm scripts that exist', () => {
    const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as { scripts: object };
    expect(Object.keys(scripts)).toEqual(expect.arrayContaining(all(/(?<=npm run )[\w:]+/g)));
  });
});
