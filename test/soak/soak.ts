import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Verification } from '../../src/authority/audit-chain';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import { Random } from '../support/random';
import { Deployment } from '../support/deployment';
import { text } from '../support/mcp-stand-in';
import { OpenMeteoStandIn } from '../support/open-meteo';
import { type ModelRequest, PREDICTIONS, call, final, say } from '../support/scripted-model';
import type { ServerProcess } from '../support/server-process';
import { Balancer } from './balancer';
import { CHECKS, type Evidence, answerFor, nameIn } from './evidence';
import { Traffic } from './traffic';

const PEOPLE = 8;
/** On PostgreSQL people spend most of their time waiting out a lease, so each new process gets visitors too. */
const VISITORS_PER_START = 6;
/**
 * On a slow machine visitors would come faster than they leave. Their retries would then fill this process's event
 * loop, which accepts one connection to the scripted model in each turn, until model calls time out.
 */
const MAX_PRESENT = 80;
const POSTGRES_INSTANCES = 3;
const MAX_CALM_MS = { sqlite: 1000, postgres: 3000 };
const FREEZE_CHANCE = 0.25;
/** Either side of the time that a lease lasts. */
const MAX_FREEZE_MS = 9000;
const MAX_MODEL_DELAY_MS = 40;
const MAX_BANK_DELAY_MS = 120;
/** Either side of the time that the models wait for a read that runs ahead. */
const MAX_WEATHER_DELAY_MS = 80;
/** For turns to end and reminders to fire after the last kill. What is still open then fails its check. */
const SETTLE_MS = 60_000;
const WARN_LEVEL = 40;

const SETTINGS = { MIN_BURST_DELAY_MS: '150', REFLEX_FILLER_AFTER_MS: '100', TURN_TIMEOUT_MS: '600000' };

export interface SoakOptions {
  readonly engine: 'sqlite' | 'postgres';
  readonly kills: number;
  /** It seeds the choices. Where in the server's work each kill lands is up to the machine. */
  readonly seed: number;
  readonly onKill?: (count: number) => void;
}

/** Kills real servers at random moments under traffic, and on PostgreSQL freezes them too. */
export async function soak(options: SoakOptions) {
  const weather = await OpenMeteoStandIn.start();
  const deployment = await Deployment.create(options.engine, { ...SETTINGS, ...PREDICTIONS, ...weather.env });
  const run = new Run(deployment, weather, options);
  try {
    const evidence = await run.play();
    const warnings = deployment.processes.flatMap(({ logs }) =>
      logs
        .filter(({ level }) => level >= WARN_LEVEL)
        .map(({ msg, cause }) => (typeof cause === 'string' ? `${msg}: ${cause}` : msg)),
    );
    return { evidence, freezes: run.freezes, warnings };
  } finally {
    run.over.abort();
    await Promise.all([deployment.close(), weather.close()]);
  }
}

class Run {
  readonly over = new AbortController();
  freezes = 0;
  private kills = 0;
  private readonly disruptions: number[] = [];
  private present = 0;
  private killing = true;
  private readonly random: Random;
  private readonly balancer: Balancer;
  private readonly traffic: Traffic;

  constructor(
    private readonly deployment: Deployment,
    private readonly weather: OpenMeteoStandIn,
    private readonly options: SoakOptions,
  ) {
    setMaxListeners(0, this.over.signal);
    this.random = new Random(options.seed);
    this.balancer = new Balancer(this.random, this.over.signal);
    this.traffic = new Traffic(this.balancer, this.random);
  }

  async play(): Promise<Evidence> {
    const { traffic, balancer, deployment } = this;
    const { engine } = this.options;
    this.scriptStandIns();
    const count = engine === 'sqlite' ? 1 : POSTGRES_INSTANCES;
    const first = await Promise.all(Array.from({ length: count }, () => this.start()));
    await traffic.firstQuestion();

    this.admit(PEOPLE, () => traffic.person(() => this.killing));
    let deadline = Infinity;
    const kills = Promise.all(first.map((server) => this.keepKilling(server))).finally(() => {
      this.killing = false;
      deadline = Date.now() + SETTLE_MS;
    });
    const owed = () => CHECKS['no reminder lost']({ log: traffic.followed }).length > 0;
    const follow = async () => {
      while (Date.now() < deadline && (this.killing || this.present > 0 || owed())) await traffic.follow(1);
    };
    await Promise.all([kills, follow()]);

    if (this.present > 0) balancer.faults.push(`${this.present} people were still waiting at the end`);
    // Whoever is still waiting may get a 202 after the log has been read.
    const acknowledged = [...traffic.acknowledged];
    const log = await this.wholeLog();
    while (await traffic.follow(0));
    return {
      acknowledged,
      bankCalls: deployment.bank.calls.map((call) => String(call.arguments?.to)),
      log,
      followed: traffic.followed.map(({ cursor }) => cursor),
      audit: await balancer.request<Verification>('GET', '/v1/audit/verify'),
      disruptions: this.disruptions,
      faults: [
        ...balancer.faults,
        ...deployment.model.violations,
        ...deployment.processes.flatMap(({ faults }) => faults.map((line) => JSON.stringify(line))),
        ...deployment.processes.flatMap(({ stderr }) => stderr || []),
      ],
    };
  }

  private scriptStandIns() {
    const { random, deployment } = this;
    const plan = deployment.forgetfulPlanner();
    const delay = () => random.below(MAX_MODEL_DELAY_MS);
    deployment.model.onRequest((request) => {
      deployment.model.requests.length = 0;
      this.weather.requests.length = 0;
      this.weather.delayMs = random.below(MAX_WEATHER_DELAY_MS);
      if (request.isPlan) return (this.planRead(request) ?? plan(request)).after(delay());
      const name = nameIn(request.lastUser) || nameIn(request.notes.split('The person is').at(-1)!);
      // It starts from the top, even if a part of the answer has been sent.
      return say(answerFor(name).flatMap((bubble) => [delay(), `${bubble}\n\n`]));
    });
    deployment.bank.answer = () => sleep(random.below(MAX_BANK_DELAY_MS), text('ok'));
  }

  /** It asks for a read whose result it has not been shown, and now and then for one that it has. */
  private planRead({ lastUser, toolResults }: ModelRequest) {
    if (!lastUser.startsWith("what's")) return undefined;
    const name = nameIn(lastUser);
    const read = lastUser.includes('weather')
      ? call('weather_forecast', { location: name })
      : call('reminders_read_items', { list: name });
    if (this.random.chance(0.3)) return final(read);
    return toolResults.some((result) => nameIn(result) === name) ? say('done') : read;
  }

  private async start() {
    const server = await this.deployment.start();
    this.balancer.servers.add(server);
    if (this.options.engine === 'postgres') this.admit(VISITORS_PER_START, () => this.traffic.visitor());
    return server;
  }

  private admit(count: number, behave: () => Promise<unknown>) {
    for (let index = 0; index < count && this.present < MAX_PRESENT; index++) {
      this.present += 1;
      void behave()
        .catch((error: unknown) => this.balancer.faults.push(String(error)))
        .finally(() => (this.present -= 1));
    }
  }

  /** Kills a server and each that replaces it, until there have been enough kills in all. */
  private async keepKilling(server: ServerProcess): Promise<void> {
    const { random, options } = this;
    await sleep(random.below(MAX_CALM_MS[options.engine]));
    if (options.engine === 'postgres' && this.kills < options.kills && random.chance(FREEZE_CHANCE)) {
      this.freezes += 1;
      this.disruptions.push(Date.now());
      server.freeze();
      await sleep(random.below(MAX_FREEZE_MS));
      server.thaw();
      return this.keepKilling(server);
    }
    if (this.kills >= options.kills) return;
    this.kills += 1;
    options.onKill?.(this.kills);
    this.disruptions.push(Date.now());
    const status = await server.kill();
    if (status !== 'SIGKILL') this.balancer.faults.push(`A server exited by itself (${status})`);
    this.balancer.servers.delete(server);
    return this.keepKilling(await this.start());
  }

  private async wholeLog() {
    const log: LoggedEvent[] = [];
    for (;;) {
      const { events } = await this.balancer.request<Page>(
        'GET',
        `/v1/events?after=${log.at(-1)?.cursor ?? 0}`,
      );
      if (events.length === 0) return log;
      log.push(...events);
    }
  }
}
