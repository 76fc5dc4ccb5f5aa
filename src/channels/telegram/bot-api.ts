import { Injectable } from '@nestjs/common';
import type { Api, GrammyError, HttpError } from 'grammy';
import { TelegramSettings } from '../../../config/settings/telegram';
import { abortWith } from '../../runtime/abort-with';
import { Clock, withDeadline } from '../../runtime/clock';
import { fetchWithProxy } from '../../runtime/proxy';
import { shorten } from '../../runtime/shorten';

const DEFAULT_TIMEOUT_MS = 10_000;
const MAX_RETRY_AFTER_S = 3600;
const MAX_DESCRIPTION_CHARS = 300;

/** grammY declares the signal of a polyfill, and takes Node's as well. */
type Signal = Parameters<Api['getMe']>[0];

type CallError = Partial<GrammyError & HttpError>;

export interface Failure {
  readonly kind: 'unreachable' | 'rejected' | 'conflict' | 'limited' | 'refused';
  /** Says what to change. It never holds the token. */
  readonly cause: string;
  readonly retryAfterMs?: number;
  /** The group has become this supergroup. */
  readonly movedTo?: number;
}

export type Outcome<Result> = { readonly kind: 'ok'; readonly result: Result } | Failure;

/** The bot itself. */
export interface Me {
  readonly id: number;
  readonly username: string;
  /** False in privacy mode. */
  readonly readsGroups: boolean;
}

/** Every call to Telegram. Its errors stop here, because the token is in the URLs that they may quote. */
@Injectable()
export class BotApi {
  private api: Api | undefined;

  constructor(
    private readonly settings: TelegramSettings,
    private readonly clock: Clock,
  ) {}

  get host(): string {
    return new URL(this.settings.apiUrl).host;
  }

  async call<Result>(
    request: (api: Api, signal: Signal) => Promise<Result>,
    signal: AbortSignal,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  ): Promise<Outcome<Result>> {
    const api = (this.api ??= this.load());
    const attempt = async (over: AbortSignal): Promise<Outcome<Result>> => {
      try {
        return { kind: 'ok', result: await request(api, over as Signal) };
      } catch (error) {
        return over.aborted ? this.unreachable('no answer in time') : this.failureOf(error as CallError);
      }
    };
    return withDeadline(this.clock, timeoutMs, attempt, signal);
  }

  me(signal: AbortSignal): Promise<Outcome<Me>> {
    return this.call(async (api, over) => {
      const { id, username, can_read_all_group_messages: readsGroups } = await api.getMe(over);
      return { id, username, readsGroups };
    }, signal);
  }

  private load(): Api {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a host's Jest cannot run `import()`
    const { Api } = require('grammy') as typeof import('grammy');
    const { token = '', apiUrl } = this.settings;
    return new Api(token, { apiRoot: apiUrl.replace(/\/+$/, ''), fetch: post });
  }

  private failureOf(error: CallError): Failure {
    const { error_code: code, description, parameters } = error;
    const { cause } = Object(error.error) as { cause?: { code?: string } };
    if (cause) return this.unreachable(cause.code ?? 'no connection');
    if (typeof code !== 'number') return this.unreachable('the answer is not from a Bot API server');
    const said = this.quote(`${code} ${description}`);
    if (code === 401 || code === 404)
      return {
        kind: 'rejected',
        cause: `${this.host} refused the token (${said}). Check TELEGRAM_BOT_TOKEN`,
      };
    if (code === 409)
      return { kind: 'conflict', cause: `Another program or a webhook takes this bot's updates (${said})` };
    if (code === 400 || code === 403)
      return { kind: 'refused', cause: said, movedTo: parameters?.migrate_to_chat_id };
    if (code !== 429) return this.unreachable(said);
    const seconds = Math.min(Math.max(Number(parameters?.retry_after) || 1, 1), MAX_RETRY_AFTER_S);
    return { kind: 'limited', cause: said, retryAfterMs: seconds * 1000 };
  }

  private unreachable(reason: string): Failure {
    const cause = `${this.host} cannot be reached (${reason}). Check the network and TELEGRAM_API_URL`;
    return { kind: 'unreachable', cause };
  }

  /** A gateway may quote the path, with the token's colon escaped, so the part after that is what is hidden. */
  private quote(text: string): string {
    const { token = '' } = this.settings;
    const secret = token.slice(token.indexOf(':') + 1) || token;
    return shorten(text.replaceAll(secret, '…'), MAX_DESCRIPTION_CHARS);
  }
}

function post(url: string, { body, signal }: { body: string; signal: AbortSignal }): Promise<Response> {
  // `fetch` needs a signal of Node's own.
  const request = new AbortController();
  abortWith(request, signal);
  const headers = { 'content-type': 'application/json' };
  return fetchWithProxy(url, { method: 'POST', headers, body, signal: request.signal });
}
