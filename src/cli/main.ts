#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { chat } from './chat';
import { type ChatOptions, HELP, readCommand } from './command';

const EXIT_MISUSE = 2;
const EXIT_BY_SIGNAL = 128;

async function main(): Promise<void> {
  const command = readCommand(process.argv.slice(2), process.env);
  switch (command.name) {
    case 'help': {
      console.log(HELP);
      return;
    }
    case 'version': {
      console.log(version());
      return;
    }
    case 'misuse':
      console.error(`twospeed: ${command.problem}\nSee twospeed --help.`);
      process.exitCode = EXIT_MISUSE;
      return;
    case 'serve':
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- the server is slow to load, and --help needs none
      return (require('../serve') as typeof import('../serve')).serve();
    case 'chat':
      return runChat(command.options);
    case 'check': {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- as slow to load as the server
      const { check } = require('../check/check') as typeof import('../check/check');
      // The reader has closed the pipe, as `head` does.
      process.stdout.on('error', () => process.exit(1));
      process.exitCode = (await check(command.options, process)) ? 0 : 1;
    }
  }
}

/** A signal shuts down the chat and any server it started. The same signal again ends the process. */
async function runChat(options: ChatOptions): Promise<void> {
  const end = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      process.exitCode = EXIT_BY_SIGNAL + constants.signals[signal];
      end.abort();
    });
  }
  const code = await chat(options, process, end);
  process.exitCode ??= code;
}

function version(): string {
  const manifest = readFileSync(require.resolve('twospeed/package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

void main();
