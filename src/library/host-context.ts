import { StartError } from '../../config/settings';
import type { TurnSettings } from '../../config/settings/turn';
import { withoutAuthority } from '../authority/without-authority';
import type { ContextRequest, FactSource } from '../conversation/turn/fact-source';
import { cutJson } from '../llm/cut-json';
import { abortWith } from '../runtime/abort-with';
import { type Clock, sleep } from '../runtime/clock';
import type { Log } from '../runtime/log';

const MAX_FACTS_CHARS = 4000;

/** Asks the `context` option for facts. When it fails or is late, the plan goes on with none. */
export class HostContext implements FactSource {
  constructor(
    private readonly context: (request: ContextRequest) => unknown,
    private readonly settings: TurnSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    if (typeof context !== 'function') throw new StartError(['context must be a function']);
  }

  async factsFor(request: ContextRequest): Promise<readonly unknown[]> {
    const { contextTimeoutMs: limitMs } = this.settings;
    const over = new AbortController();
    const unlink = abortWith(over, request.signal);
    try {
      const timeUp = sleep(this.clock, limitMs, over.signal);
      const facts = await Promise.race([this.ask({ ...request, signal: over.signal }), timeUp]);
      if (!facts && !request.signal.aborted) this.log.warn({ limitMs }, 'The context function took too long');
      return facts ?? [];
    } catch (error) {
      if (!request.signal.aborted) this.log.warn({ err: error }, 'The context function threw');
      return [];
    } finally {
      unlink();
      over.abort();
    }
  }

  private async ask(request: ContextRequest): Promise<unknown[]> {
    const given = await withoutAuthority(() => this.context(request));
    return [cutJson(given, MAX_FACTS_CHARS)].flat().filter((fact) => fact !== null && fact !== '');
  }
}
