import type { Chat } from '../support/chat';
import type { ServerProcess } from '../support/server-process';
import { eventually } from './eventually';
import type { Exchange, RecordingProxy, Reply } from './recording-proxy';
import type { ModelServer } from './servers/model-server';
import { type Turn, answer } from './turns';

const WARN_LEVEL = 40;
const DONE = 'done';

/** A turn that has been played. */
export interface Played {
  readonly number: number;
  readonly closing: Awaited<ReturnType<Chat['ended']>>;
  readonly exchanges: readonly Exchange[];
  /** How it differed from the script, if it did. */
  readonly faults: readonly string[];
}

/** One conversation with the built server, in which the proxy gives the toy the words of a good model. */
export class Dialogue {
  readonly chat: Chat;
  private turns = 0;
  /** The person's latest message at the time of each request. */
  private readonly latest = new Map<Exchange, string>();

  constructor(
    readonly twospeed: ServerProcess,
    readonly proxy: RecordingProxy,
  ) {
    this.chat = twospeed.chat({ pace: 'none' }, { id: 'ana' });
  }

  get warnings() {
    return this.twospeed.logs.filter(({ level }) => level >= WARN_LEVEL).map((line) => JSON.stringify(line));
  }

  async playAll(turns: readonly Turn[]) {
    const played: Played[] = [];
    for (const turn of turns) played.push(await this.play(turn));
    return played;
  }

  async play(turn: Turn): Promise<Played> {
    const number = ++this.turns;
    const first = this.proxy.exchanges.length;
    const { turn_id } = await this.say(turn);
    await this.settled();
    const closing = await this.chat.ended(turn_id);

    const exchanges = this.proxy.exchanges.slice(first);
    const ours = ({ turn_id: id }: { turn_id: string | null }) => id === turn_id;
    const bubbles = this.chat.of('bubble').filter((bubble) => ours(bubble) && bubble.kind !== 'reflex');
    const said = bubbles.map(({ text }) => text).join(' ');
    const ran = this.chat.of('skill').filter((skill) => ours(skill) && skill.status === 'success');
    const notRun = [...(turn.plans ?? []), ...(turn.steer?.plans ?? [])]
      .flat()
      .filter((call) => !ran.some(isResultOf(call)));
    const faults = [
      ...(closing.state === 'completed' ? [] : [`it ended as ${closing.state}`]),
      ...(said === answer(number) ? [] : [`it said "${said.slice(0, 200)}"`]),
      ...notRun.map(([name]) => `${name} did not run`),
    ];
    const lastError = exchanges.findLast(({ error }) => error)?.error?.slice(-250) ?? 'none';
    const report = `Turn ${number}: ${faults.join('; ')}. The server's last error: ${lastError}`;
    return { number, closing, exchanges, faults: faults.length > 0 ? [report] : [] };
  }

  /** Waits until no turn is open and no request is running, and reads the log. */
  async settled() {
    const isIdle = async () => (await this.chat.view()).state === 'idle';
    await eventually(async () => this.proxy.exchanges.every(({ over }) => over) && (await isIdle()));
    await eventually(() => this.proxy.exchanges.every(({ over }) => over));
    await this.chat.sync();
  }

  /** How often something stood in for the model, by twospeed's own count. */
  async fallbacks() {
    const text = await (await fetch(`${this.twospeed.url}/metrics`)).text();
    if (!text.includes('fallbacks_total')) throw new Error(`The metrics have no fallbacks: ${text}`);
    const counts = [...text.matchAll(/fallbacks_total\{to="(\w+)"\} ([1-9]\d*)/g)];
    return Object.fromEntries(counts.map(([, to, count]) => [to!, Number(count)]));
  }

  /** The requests in which the model did not see the latest message. The server says what it was shown. */
  async lostMessages(model: ModelServer) {
    const lost: string[] = [];
    for (const [{ body, usage, isPlan }, text] of this.latest) {
      const seen = usage ? await model.promptSeen(body, usage.prompt_tokens) : JSON.stringify(body.messages);
      const who = isPlan ? 'planner' : 'writer';
      if (!seen.includes(text)) lost.push(`The ${who}, with ${usage?.prompt_tokens ?? 'no'} tokens: ${text}`);
    }
    return lost;
  }

  private async say(turn: Turn): ReturnType<Chat['say']> {
    const before = (await this.chat.sync()).of('skill').length;
    const words = answer(this.turns);
    this.proxy.script = async (exchange) => {
      this.latest.set(exchange, turn.say);
      if (!exchange.isPlan) return words;
      return nextPlan(turn, exchange, (await this.chat.sync()).of('skill').slice(before));
    };
    this.proxy.beforeReply = (_, reply) => turn.steer && reply === DONE && this.say(turn.steer);
    return this.chat.say(turn.say);
  }
}

type Result = Readonly<{ skill_id: string; summary: string }>;

/** Going by what has run, so a request that is sent again gets the same plan. A model calls only tools on offer. */
function nextPlan({ plans = [] }: Turn, { body }: Exchange, results: readonly Result[]): Reply {
  const offered = body.tools?.map((tool) => tool.function.name) ?? [];
  const open = plans
    .map((calls) => calls.filter((call) => offered.includes(call[0]) && !results.some(isResultOf(call))))
    .find((calls) => calls.length > 0);
  return open ?? DONE;
}

function isResultOf([name, args]: readonly [string, { location?: string }]) {
  return ({ skill_id, summary }: Result) =>
    skill_id.replace('.', '_') === name && summary.includes(args.location ?? '');
}
