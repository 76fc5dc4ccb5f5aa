import { setTimeout as sleep } from 'node:timers/promises';
import { GIVE_UP_AFTER_MS } from '../child';
import type { Lab, Model, Server } from '../lab';
import { nowMs } from '../statistics';
import type { CrowdApi } from './crowd.main';

const POLL_MS = 50;
/** So that each call to the other process ends within its time limit, however big the crowd. */
const SPEAKERS_PER_CALL = 500;

export const idsOf = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

/** Conversations that another process holds open. */
export class Crowd {
  private readonly child;
  private listening = 0;
  private speaking = 0;

  constructor(
    lab: Lab,
    private readonly model: Model,
  ) {
    this.child = lab.script<CrowdApi>('speed/crowd.main.ts');
  }

  async listen({ url }: Server, ids: string[]) {
    await this.child.call('listen', url, ids);
    this.listening += ids.length;
  }

  /** Puts conversations that it listens to in mid-turn, and waits until each is reading from the model. */
  async speak({ url }: Server, ids: string[]) {
    for (let start = 0; start < ids.length; start += SPEAKERS_PER_CALL)
      await this.child.call('speak', url, ids.slice(start, start + SPEAKERS_PER_CALL));
    this.speaking += ids.length;
    const deadline = nowMs() + GIVE_UP_AFTER_MS;
    while (nowMs() < deadline && !(await this.count()).whole) await sleep(POLL_MS);
    await this.check();
  }

  /** @throws if a stream has closed or a turn has ended, since the load was then less than is claimed. */
  async check() {
    const count = await this.count();
    if (!count.whole)
      throw new Error(`Of ${this.speaking} turns, not all are open: ${JSON.stringify(count)}`);
    return count;
  }

  private async count() {
    const [seen, model] = await Promise.all([this.child.call('seen'), this.model.call('flowed')]);
    const whole =
      seen.streams === this.listening && seen.working === this.speaking && model.streams === this.speaking;
    return { ...seen, model, whole };
  }
}
