import { TwospeedError, connectionFailure, refusalOf } from './error';
import { after, backoffMs, forwardAbort, sleep } from './waiting';

const MAX_ATTEMPTS = 4;
const RETRYABLE_STATUSES = [null, 502, 503, 504];

export type Query = Readonly<Record<string, string | number | undefined>>;

interface Outgoing {
  readonly method: string;
  readonly path: string;
  readonly query?: Query;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: unknown;
}

export interface Call extends Outgoing {
  /** For all attempts together. */
  readonly timeoutMs: number;
  /** The request is idempotent, so it may be retried. */
  readonly idempotent: boolean;
  readonly signal?: AbortSignal;
}

/** One server, and the key for it. */
export class Endpoint {
  readonly origin: string;
  private readonly base: string;
  /** Private at run time too, so that logging a client does not print its key. */
  readonly #authorization: Readonly<Record<string, string>>;

  /** @throws TypeError, quoting neither, if the URL or the key cannot be used. */
  constructor(url: string, key: string | undefined) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
      throw new TypeError('The URL must begin with http:// or https://, and hold no user name or password.');
    }
    if (key && !/^[!-~]+$/.test(key)) throw new TypeError('The key must be printable ASCII with no spaces.');
    this.origin = parsed.origin;
    this.base = parsed.origin + parsed.pathname.replace(/\/$/, '');
    this.#authorization = key ? { authorization: `Bearer ${key}` } : {};
  }

  /** @throws TwospeedError, or the reason of the caller's `signal`. */
  async call<Answer>(call: Call): Promise<Answer> {
    const { timeoutMs, idempotent, signal } = call;
    const deadline = Date.now() + timeoutMs;
    const controller = new AbortController();
    const stopForwarding = forwardAbort(signal, controller);
    const cancelTimer = after(timeoutMs, () =>
      controller.abort(new TwospeedError(`No answer came from ${this.origin} within ${timeoutMs} ms.`)),
    );
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return (await jsonOf(await this.open(call, controller.signal))) as Answer;
        } catch (error) {
          controller.signal.throwIfAborted();
          const failure = connectionFailure(this.origin, error);
          const waitMs = failure.retryAfterMs ?? backoffMs(attempt - 1);
          const retryable = idempotent && RETRYABLE_STATUSES.includes(failure.status);
          if (!retryable || attempt === MAX_ATTEMPTS || Date.now() + waitMs >= deadline) throw failure;
          await sleep(waitMs, controller.signal);
        }
      }
    } finally {
      cancelTimer();
      stopForwarding();
    }
  }

  /** One attempt, as far as the headers. @throws TwospeedError for a refusal; otherwise what fetch throws. */
  async open({ method, path, query = {}, headers, body }: Outgoing, signal: AbortSignal): Promise<Response> {
    const url = new URL(this.base + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const hasBody = body !== undefined;
    const response = await fetch(url, {
      method,
      signal,
      // Following a redirect would turn a POST into a GET, whose success would be taken for the POST's.
      redirect: 'manual',
      headers: { ...this.#authorization, ...(hasBody && { 'content-type': 'application/json' }), ...headers },
      body: hasBody ? JSON.stringify(body) : undefined,
    });
    if (!response.ok) throw await refusalOf(response);
    return response;
  }
}

async function jsonOf(response: Response): Promise<unknown> {
  const { status } = response;
  const text = await response.text();
  try {
    return status === 204 ? undefined : JSON.parse(text);
  } catch {
    throw new TwospeedError('The answer is not JSON. Is this the URL of a twospeed server?', { status });
  }
}
