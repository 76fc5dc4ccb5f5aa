import { TwospeedClient, TwospeedError } from '../client';
import type { ChatOptions } from './command';
import { LocalServer, type Report } from './local-server';
import { Screen, type Stdio } from './screen';
import { Session } from './session';

/** Runs `twospeed chat` until its input ends or `end` is aborted. @returns the exit code. */
export async function chat(options: ChatOptions, stdio: Stdio, end: AbortController): Promise<number> {
  const screen = new Screen(stdio);
  // The reader has closed the pipe, as `head` does.
  for (const output of [stdio.stdout, stdio.stderr]) output.on('error', () => end.abort());

  let local: LocalServer | undefined;
  try {
    const { url, key } = options;
    let server: Report;
    if (url === undefined) {
      local = new LocalServer((text) => screen.print({ kind: 'note', text }));
      server = await local.report(end.signal);
    } else server = { kind: 'found', url, key };
    if (server.kind === 'failed') throw new Error(server.cause);
    if (server.kind === 'found') await local?.stop();

    const client = new TwospeedClient({ url: server.url, key: key ?? server.key });
    const where = server.kind === 'started' ? `a server of its own at ${server.url}` : server.url;
    const banner = `${options.conversation} on ${where}. /help for help, Ctrl-D to leave.`;
    await new Session(client, screen, options, end).run(banner);
    return 0;
  } catch (error) {
    if (end.signal.aborted) return 0;
    end.abort();
    screen.print({ kind: 'error', text: explain(error) });
    return 1;
  } finally {
    await local?.stop();
  }
}

function explain(error: unknown): string {
  if (!(error instanceof TwospeedError)) return error instanceof Error ? error.message : String(error);
  if (error.status === 401)
    return 'The server needs a key from its API_KEYS. Give it with --key or TWOSPEED_KEY.';
  return error.status === null ? `${error.message} Is the server running?` : error.message;
}
