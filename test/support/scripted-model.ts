import { EventEmitter, once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ModelRequest, type WireBody } from './scripted-model/model-request';
import { Gate, type Hold, Script, delta, eventOf, httpError, say } from './scripted-model/script';
import { violationsOf } from './scripted-model/violations';

export { ModelRequest } from './scripted-model/model-request';
export { DONE, Gate, HANG_UP, Script } from './scripted-model/script';
export { call, calls, delta, final, finish, gate, httpError, raw, say, stall } from './scripted-model/script';

export type Responder = Script | ((request: ModelRequest) => Script | Promise<Script>);
type Override = (request: ModelRequest) => Script | undefined | Promise<Script | undefined>;

/** For a server whose plans are scripted in order: each message then gets a planner and a draft, whatever its words. */
export const NO_PREDICTIONS = { READ_AHEAD: 'false', PLAN_GREETINGS: 'true' };
/** Puts the product's own defaults back. */
export const PREDICTIONS = { READ_AHEAD: undefined, PLAN_GREETINGS: undefined };

const NOTHING_TO_CALL = say('done');
const OK = say('ok');

/**
 * A streaming Chat Completions server on loopback that says what it is told to.
 * A request that carries tools is a plan; any other is an answer.
 */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** What was wrong with each request that got a 400, and any error that a responder threw. */
  readonly violations: string[] = [];
  /** The base URL, ending in `/v1`. */
  url = '';
  /** What Ollama's `/api/ps` lists. Without it there is no such route. */
  loaded: object[] | undefined;

  private planQueue: Responder[] = [];
  private answer: Responder = OK;
  private override: Override | undefined;
  private callCount = 0;
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private readonly server = createServer({ noDelay: true }, (incoming, response) => {
    this.serve(incoming, response).catch((error: unknown) => {
      if (incoming.complete) this.violations.push(String(error));
      response.destroy();
    });
  });

  static start(port = 0) {
    return new ScriptedModel().listen(port);
  }

  async listen(port = 0) {
    await once(this.server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
    return this;
  }

  get plans() {
    return this.requests.filter((request) => request.isPlan);
  }

  get answers() {
    return this.requests.filter((request) => !request.isPlan);
  }

  /** Queues one response for each coming plan. After them, a plan calls nothing. */
  onPlan(...steps: Responder[]) {
    this.planQueue.push(...steps);
    return this;
  }

  /** Sets the response to every answer from now on. */
  onAnswer(responder: Responder) {
    this.answer = responder;
    return this;
  }

  /** Sees every request first, and decides the response when it returns a script. */
  onRequest(override: Override) {
    this.override = override;
    return this;
  }

  /** The plan at this place in `plans`, once it has arrived. */
  planAt(index: number) {
    return this.arrival(() => this.plans[index]);
  }

  /** The answer at this place in `answers`, once it has arrived. */
  answerAt(index: number) {
    return this.arrival(() => this.answers[index]);
  }

  /** Forgets scripts and records. Responses under way go on. */
  reset() {
    this.requests.length = 0;
    this.violations.length = 0;
    this.planQueue = [];
    this.answer = OK;
    this.override = undefined;
    this.loaded = undefined;
  }

  async close() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async arrival(find: () => ModelRequest | undefined) {
    for (;;) {
      const request = find();
      if (request) return request;
      await once(this.arrivals, 'request');
    }
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.url === '/api/ps' && this.loaded) {
      response.end(JSON.stringify({ models: this.loaded }));
      return;
    }
    if (incoming.method !== 'POST' || incoming.url !== '/v1/chat/completions') {
      response.writeHead(404).end('404 page not found');
      return;
    }
    const request = new ModelRequest((await json(incoming)) as WireBody, incoming.headers, response);
    const noteHangUp = () => (request.hungUp = !response.writableEnded);
    response.once('close', noteHangUp);
    this.requests.push(request);
    const script = this.scriptFor(request);
    this.arrivals.emit('request');
    if ((await this.play(await script, request, response)) === 'hang-up') {
      // Unlike destroying the socket, this first sends what has been written.
      response.off('close', noteHangUp).socket?.end();
    } else response.end();
  }

  private async scriptFor(request: ModelRequest) {
    const violations = violationsOf(request);
    this.violations.push(...violations);
    if (violations.length > 0) return httpError(400, violations.join('; '));
    const overridden = this.override && (await this.override(request));
    const responder =
      overridden ?? (request.isPlan ? (this.planQueue.shift() ?? NOTHING_TO_CALL) : this.answer);
    return responder instanceof Script ? responder : responder(request);
  }

  private async play({ steps }: Script, request: ModelRequest, response: ServerResponse) {
    let callIndex = 0;
    // Not `Promise.race`, which would leave a listener on `closed` for each token of a long stream.
    let wake: (() => void) | undefined;
    void request.closed.then(() => wake?.());
    response.setHeader('content-type', 'text/event-stream');
    for (const step of steps) {
      if (request.hungUp) break;
      switch (step.kind) {
        case 'hold':
          await holdOn(step.hold, (release) => (wake = release));
          break;
        case 'write':
          response.write(step.text);
          break;
        case 'call':
          response.write(callEvents(callIndex++, step.id ?? `call_${++this.callCount}`, step));
          break;
        case 'status':
          response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
          response.write(step.body);
          break;
        case 'hang-up':
          return 'hang-up';
      }
    }
    return 'end';
  }
}

/** As OpenAI sends a call: its id and name, then its arguments in pieces. */
function callEvents(index: number, id: string, call: { name: string; arguments: string }) {
  const half = call.arguments.length >> 1;
  return [
    { index, id, type: 'function', function: { name: call.name, arguments: '' } },
    { index, function: { arguments: call.arguments.slice(0, half) } },
    { index, function: { arguments: call.arguments.slice(half) } },
  ]
    .map((part) => eventOf(delta({ tool_calls: [part] })))
    .join('');
}

/** @param offer is given a way to end the hold early. */
async function holdOn(hold: Hold, offer: (release: () => void) => void) {
  let timer: NodeJS.Timeout | undefined;
  await new Promise<unknown>((resolve, reject) => {
    offer(() => resolve(undefined));
    if (typeof hold === 'number') timer = setTimeout(resolve, hold);
    else (hold instanceof Gate ? hold.pass() : hold).then(resolve, reject);
  });
  clearTimeout(timer);
}
