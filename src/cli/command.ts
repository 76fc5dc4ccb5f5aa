import { userInfo } from 'node:os';
import { parseArgs } from 'node:util';
import type { CheckOptions } from '../check/check';

const MAX_NAME_CHARS = 200;

export const HELP = `Usage: twospeed <command> [options]

Commands:
  serve   Start the server. Its settings come from the environment or .env.
  chat    Talk to it. With no server running, chat starts one for itself.
  check   Try the settings: model, tool calls, context, prompt cache, database, broker and MCP.

Options for check:
      --scenarios [FILE]   Play conversations to the model instead, and judge what it does. No skill runs.

Options for chat:
  -u, --url URL            The server, or TWOSPEED_URL. By default, the one at HOST and PORT.
  -k, --key KEY            Its key, or TWOSPEED_KEY, which other users cannot see in the process list.
  -s, --speaker NAME       Who you are. By default, your login name.
  -c, --conversation ID    By default chat:<speaker>, so that your lists are there next time.

  -h, --help               Show this.
  -v, --version            Show the version.`;

export interface ChatOptions {
  readonly url: string | undefined;
  readonly key: string | undefined;
  readonly speaker: string;
  readonly conversation: string;
}

export type Command =
  | { readonly name: 'help' | 'version' | 'serve' }
  | { readonly name: 'chat'; readonly options: ChatOptions }
  | { readonly name: 'check'; readonly options: CheckOptions }
  | { readonly name: 'misuse'; readonly problem: string };

const OPTIONS = {
  url: { type: 'string', short: 'u' },
  key: { type: 'string', short: 'k' },
  speaker: { type: 'string', short: 's' },
  conversation: { type: 'string', short: 'c' },
  scenarios: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

const misuse = (problem: string): Command => ({ name: 'misuse', problem });

export function readCommand(args: string[], env: NodeJS.ProcessEnv): Command {
  // `parseArgs` has no option whose value may be left out, so the file is read as a positional.
  const split = args.flatMap((arg) => /^(--scenarios)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  let parsed;
  try {
    parsed = parseArgs({ args: split, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    return misuse((error as Error).message.replace(/\. To specify a positional.*/s, '.'));
  }
  const { values, positionals } = parsed;
  const [name, ...extra] = positionals;
  if (values.help || name === 'help') return { name: 'help' };
  if (values.version) return { name: 'version' };
  if (name === undefined) return misuse('Name a command: serve, chat or check.');
  if (name === 'check') return readCheck(values, extra);
  if (name !== 'serve' && name !== 'chat')
    return misuse(`"${name}" is not a command. Use serve, chat or check.`);
  if (values.scenarios) return misuse('--scenarios belongs to check: twospeed check --scenarios');
  if (name === 'serve') {
    const bare = extra.length === 0 && Object.keys(values).length === 0;
    return bare
      ? { name }
      : misuse('serve takes its settings from the environment: PORT=8080 twospeed serve');
  }
  if (extra.length > 0) return misuse('To send one message, pipe it in: echo "hello" | twospeed chat');

  const { speaker = loginName(), conversation = `chat:${speaker}` } = values;
  for (const [option, value] of Object.entries({ speaker, conversation })) {
    if (!value || value.length > MAX_NAME_CHARS)
      return misuse(`--${option} must have 1 to ${MAX_NAME_CHARS} characters.`);
  }
  const { url = env.TWOSPEED_URL || undefined, key = env.TWOSPEED_KEY || undefined } = values;
  return { name, options: { url, key, speaker, conversation } };
}

function readCheck({ scenarios, ...others }: { scenarios?: boolean }, [file, ...more]: string[]): Command {
  if (Object.keys(others).length > 0)
    return misuse('check takes its settings from the environment: MODEL_NAME=qwen3 twospeed check');
  if (file === '' || more.length > 0 || (file && !scenarios))
    return misuse('To play a file of scenarios, name one: twospeed check --scenarios FILE');
  return { name: 'check', options: scenarios ? { scenarios, file } : { scenarios: false } };
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no name.
    return 'guest';
  }
}
