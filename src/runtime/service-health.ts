import type { Log } from './log';

/** How the calls to an outside service are going: a word for `/ready`, and one log line each time that it changes. */
export class ServiceHealth<State extends string> {
  private failing = false;

  /** @param name begins the log's sentences, as in "Telegram works again". */
  constructor(
    private readonly name: string,
    private readonly log: Log,
    public state: State | 'up',
  ) {}

  worked(): void {
    if (this.failing) this.log.info({}, `${this.name} works again`);
    this.failing = false;
    this.state = 'up';
  }

  /** @param cause says what to change, and holds no secret. */
  failed(state: State, cause: string): void {
    if (state !== this.state) this.log.error({ state, cause }, `${this.name} is failing. Trying again`);
    this.failing = true;
    this.state = state;
  }
}
