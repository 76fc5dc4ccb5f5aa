import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { INestApplication } from '@nestjs/common';
import { parseSettings } from '../../config/settings';
import { createApplication, startApplication } from '../application';
import type { Channel } from '../library/channel';
import { Conversations } from '../library/conversations';
import type { TwospeedOptions } from '../options';
import { createLog } from '../runtime/log';
import { OutboxStore } from '../store/outbox-store';
import { WHOLE_MODULE } from '../twospeed.module';
import { CHANNEL_CASES } from './channel-cases';
import type { Person } from './person';
import { type OpenRig, Scene, until } from './scene';

/** A channel, and a stand-in for its peer with one person on it. */
export interface FarEnd extends Person {
  /** It is started, and in some tests stopped and started again. */
  readonly channel: Channel;
  /** Where the channel posts what this person says. */
  readonly conversationId: string;
  /** For a channel whose sends end as `stored`: waits until all that has been shown counts as seen. */
  seen?(): unknown;
  /** Called when the test ends. */
  close?(): unknown;
}

/**
 * The tests that every channel has to pass, for any test runner. Each starts twospeed with a database and a model of
 * its own, and reads nothing from the environment.
 * @param open is called once for each test.
 */
export function channelContract(
  open: () => FarEnd | Promise<FarEnd>,
): [name: string, run: () => Promise<void>][] {
  return CHANNEL_CASES.map((test) => [
    test.name,
    async () => {
      const far = await open();
      const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
      try {
        await Scene.play(rigFor(far, `sqlite:${join(folder, 'contract.db')}`), test);
      } finally {
        rmSync(folder, { recursive: true, force: true });
        await far.close?.();
      }
    },
  ]);
}

function rigFor(far: FarEnd, databaseUrl: string): OpenRig {
  const { channel, conversationId: id } = far;
  return async ({ env, skills }) => {
    const settings = { ...env, DATABASE_URL: databaseUrl, REFLEX_FILLER_AFTER_MS: '600000' };
    const boot = (): Promise<INestApplication> => start(settings, { skills, channels: [channel] });
    let app = await boot();
    return {
      channel,
      person: far,
      log: async () => (await app.get(Conversations).events(id)).events,
      cancel: () => app.get(Conversations).post(id, { type: 'cancel' }),
      async seen() {
        await until('the sends to end', async () => !(await app.get(OutboxStore).hasAny(id)));
        await far.seen?.();
      },
      async restart() {
        await app.close();
        app = await boot();
      },
      close: () => app.close(),
    };
  };
}

async function start(env: Record<string, string>, options: TwospeedOptions): Promise<INestApplication> {
  const runtime = { settings: parseSettings(env), log: createLog('error'), options };
  const app = await createApplication(WHOLE_MODULE, runtime, false);
  await startApplication(app, () => app.init());
  return app;
}
