import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { StartError } from '../../../config/settings';
import { readMcpConfig } from './mcp-config';

const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
const path = join(folder, 'mcp.json');
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(path, content);
  return readMcpConfig(path, ['weather'], { TOKEN: 'swordfish' });
}

const withEntry = (entry: unknown, name = 'one') =>
  JSON.stringify({ mcpServers: { [name]: entry } }, null, 2);

function complaint(content: string | Buffer) {
  try {
    read(content);
  } catch (error) {
    if (error instanceof StartError) return error.message;
    throw error;
  }
  throw new Error('It was accepted');
}

const plain = withEntry({ command: 'npx', args: ['café'] });

it.each([
  ['a BOM and CRLF', `\ufeff${plain.replaceAll('\n', '\r\n')}`],
  ['UTF-16, as PowerShell writes it', Buffer.from(`\ufeff${plain}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${plain}`, 'utf16le').swap16()],
  ['comments', `// mine\n${plain.replace('"args"', '/* "cwd": "x", */ "args"')} // end`],
  ['trailing commas', plain.replace(/(["\]}])\n/g, '$1,\n')],
  ["VS Code's settings around it", `{"editor.tabSize": 2, "mcp": ${plain.replace('mcpServers', 'servers')}}`],
  ['a whole command line', withEntry({ command: 'npx  café' })],
  ['"servers" at the top', plain.replace('mcpServers', 'servers')],
])('reads a file with %s', (_name, content) => {
  expect(read(content)).toMatchObject([{ name: 'one', address: { command: 'npx', args: ['café'] } }]);
});

it('takes the fields that other hosts write', () => {
  const mcpServers = {
    local: {
      type: 'stdio',
      command: 'uvx',
      cwd: '/srv',
      env: { PORT: 80 },
      disabled: false,
      autoApprove: [],
    },
    remote: { type: 'streamable-http', url: 'http://127.0.0.1/mcp', headers: { 'X-Key': 'k' } },
    other: { type: 'streamableHttp', serverUrl: 'http://127.0.0.1/' },
    weather: { disabled: true },
    off: { enabled: false, command: '${UNSET}' },
  };
  expect(read(JSON.stringify({ mcpServers, theme: 'dark' }))).toMatchObject([
    { name: 'local', address: { cwd: '/srv', env: { PORT: '80' } }, ignored: ['autoApprove'] },
    { name: 'remote', address: { type: 'http', headers: { 'X-Key': 'k' } }, ignored: [] },
    { name: 'other', address: { type: 'http' } },
  ]);
});

it('fills in variables', () => {
  const args = ['${TOKEN}', 'key=${env:TOKEN}', '${UNSET:-none}', '$TOKEN'];
  expect(read(withEntry({ command: 'x', args }))).toMatchObject([
    { address: { args: ['swordfish', 'key=swordfish', 'none', '$TOKEN'] } },
  ]);
});

it('takes ~ for the home folder, only where a shell would', () => {
  const args = ['~', '~/notes', '--root=~/notes', '~5', 'a/~/b', 'http://127.0.0.1//x'];
  const entry = { command: '~/my tools/run', args, cwd: '~', env: { DATA: '~/data' } };
  const home = homedir();
  expect(read(withEntry(entry))[0]!.address).toEqual({
    type: 'stdio',
    command: `${home}/my tools/run`,
    args: [home, `${home}/notes`, `--root=${home}/notes`, ...args.slice(3)],
    cwd: home,
    env: { DATA: `${home}/data` },
  });
});

it("fills in an editor's variables, inputs and envFile", () => {
  const file = join(folder, '.vscode', 'mcp.json');
  mkdirSync(join(folder, '.vscode'));
  writeFileSync(join(folder, '.env'), 'A=file\nB=file\n');
  const args = ['${workspaceFolder}${/}x', '${userHome}', '${input:api-key}', '${input:region}'];
  const servers = { one: { command: 'x', args, envFile: '${workspaceFolder}/.env', env: { B: 'entry' } } };
  writeFileSync(
    file,
    JSON.stringify({ inputs: [{ id: 'api-key' }, { id: 'region', default: 'eu' }], servers }),
  );
  expect(readMcpConfig(file, [], { MCP_INPUT_API_KEY: 'swordfish' })).toMatchObject([
    {
      address: { args: [join(folder, 'x'), homedir(), 'swordfish', 'eu'], env: { A: 'file', B: 'entry' } },
      ignored: [],
    },
  ]);
});

it.each([
  ['my-files_2', /^my-files_2$/],
  ['Sales Desk', /^Sales_Desk$/],
  ['weather.two', /^weather_two$/],
  ['@acme/café (EU)', /^acme_cafe_EU$/],
  ['文件', /^server_[\da-f]{6}$/],
  ['x'.repeat(99), /^x{57}_[\da-f]{6}$/],
])('makes a prefix for skill ids of the name %s', (name, prefix) => {
  expect(read(withEntry({ command: 'x' }, name))).toMatchObject([
    { name, prefix: expect.stringMatching(prefix) },
  ]);
});

it.each([
  ['swordfish', 'needs either "command" or "url"'],
  [{ command: 'x', url: 'http://127.0.0.1/swordfish' }, 'needs either'],
  [{ command: ' ' }, '"command" must not be empty'],
  [{ command: ['x', 'swordfish'] }, '"command" must be a string'],
  [{ command: 'x', args: 'swordfish' }, '"args" must be a list'],
  [{ command: 'x', env: ['KEY=swordfish'] }, '"env" must be an object'],
  [{ command: 'x', env: { KEY: { value: 'swordfish' } } }, '"env.KEY" must be a string'],
  [{ command: 'x', env: { KEY: '${UNSET}' } }, '"env.KEY" uses ${UNSET}'],
  [{ command: 'x', args: ['${input:api-key}'] }, '"args[0]" uses ${MCP_INPUT_API_KEY}'],
  [{ command: 'x', envFile: 'swordfish' }, '"envFile" names a file that is not there'],
  [{ command: 'x', disabled: 'true' }, '"disabled" must be true or false'],
  [{ url: 'http://me:swordfish@127.0.0.1/' }, '"url" must be an http'],
  [{ url: 'localhost:80/?key=swordfish' }, '"url" must be an http'],
  [{ url: 'http://127.0.0.1/', type: 'sse' }, '"type" must be "http" here, or left out: the older SSE'],
  [{ url: 'http://127.0.0.1/', headers: { Key: 'swordfish\nmore' } }, 'header 1 has a character'],
])('names the file and the entry, and no secret, for %j', (entry, problem) => {
  const message = complaint(withEntry(entry));
  expect(message).toContain(`${path}, entry "one": ${problem}`);
  expect(message).not.toContain('swordfish');
});

it.each([
  ['{\n"a": 1,\n"key": swordfish,\n"b": 2\n}', 'is not valid JSON at line 3'],
  ['{\n// swordfish\n"a": 1\n"b": 2}', 'is not valid JSON at line 4 (comma expected)'],
  ['['.repeat(100_000), 'is nested too deeply'],
  ['{\n"a": "C:\\swordfish",\n"b": 2}', 'is not valid JSON at line 2 (invalid escape character: a backslash'],
  [' \n', 'is empty'],
  ['{"one": {"command": "swordfish"}}', 'must hold {"mcpServers"'],
  [Buffer.from(plain, 'latin1'), 'is not UTF-8'],
  [Buffer.from(plain, 'utf16le'), 'is not UTF-8 or UTF-16 text: save it as UTF-8 (line 1)'],
])('says what is wrong with broken file %#, without quoting it', (content, problem) => {
  expect(complaint(content)).toContain(`${path} ${problem}`);
  expect(complaint(content)).not.toContain('swordfish');
});

it('lists every bad entry at once', () => {
  const mcpServers = { a_b: { command: 'x' }, 'a b': { command: 'x' }, weather: { command: 'x' } };
  expect(complaint(JSON.stringify({ mcpServers }))).toMatch(
    /"a b": its skills and those of "a_b" would both be a_b.*\n.*"weather": other skills/,
  );
});

it('says when the path is no file', () => {
  expect(() => readMcpConfig(join(folder, 'none'), [], {})).toThrow('none cannot be read (ENOENT)');
  expect(() => readMcpConfig(plain, [], {})).toThrow(/must be the path of a JSON file, not JSON$/);
});
