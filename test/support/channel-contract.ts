import type { Channel } from '../../src/channels/channel';
import type { Skill } from '../../src/skills/skill';
import { CHANNEL_CASES } from '../../src/testing/channel-cases';
import type { Person } from '../../src/testing/person';
import { type OpenRig, Scene } from '../../src/testing/scene';
import type { Chat } from './chat';
import type { Env, TestServer } from './test-server';

/** One conversation on one of the server's own channels. */
export interface FarEnd extends Person {
  readonly server: TestServer;
  readonly channel: Channel;
  /** The same conversation, by REST. */
  readonly chat: Chat;
  /** Resolves once all that has been shown counts as seen. */
  seen(): Promise<unknown>;
}

/** The cases of `twospeed/testing`. They bring a model of their own, in `env`. */
export function itKeepsTheChannelContract(open: (options: { env: Env; skills: Skill[] }) => Promise<FarEnd>) {
  const openRig: OpenRig = async (options) => {
    const far = await open(options);
    return {
      person: far,
      channel: far.channel,
      log: async () => (await far.chat.sync()).events,
      cancel: () => far.chat.send('cancel'),
      seen: () => far.seen(),
      restart: () => far.server.restart(),
    };
  };
  for (const test of CHANNEL_CASES) it(test.name, () => Scene.play(openRig, test));
}
