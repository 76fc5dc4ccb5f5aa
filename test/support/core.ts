import { Test } from '@nestjs/testing';
import { parseSettings } from '../../config/settings';
import type { Channel } from '../../src/channels/channel';
import { Channels } from '../../src/channels/channels';
import { ChannelsModule } from '../../src/channels/channels.module';
import { ConversationModule } from '../../src/conversation/conversation.module';
import { ChatModel } from '../../src/llm/chat-model';
import type { Clock } from '../../src/runtime/clock';
import { type Log, createLog } from '../../src/runtime/log';
import { RuntimeModule } from '../../src/runtime/runtime.module';
import type { Skill } from '../../src/skills/skill';
import { SkillsRegistry } from '../../src/skills/skills-registry';

export interface CoreOptions {
  readonly clock: Clock;
  readonly model: ChatModel;
  readonly skills?: readonly Skill[];
  readonly channel?: Channel;
  readonly env?: Record<string, string>;
  readonly log?: Log;
}

/** The real conversation, reasoner, authority and store with no socket anywhere, so that time can be virtual. */
export async function startCore({
  clock,
  model,
  skills = [],
  channel,
  env,
  log = createLog('silent'),
}: CoreOptions) {
  const nowhere = 'http://127.0.0.1:9/';
  const settings = parseSettings({
    DATABASE_URL: 'sqlite::memory:',
    DEFAULT_TIMEZONE: 'UTC',
    WEATHER_URL: nowhere,
    GEOCODING_URL: nowhere,
    ...env,
  });
  const core = await Test.createTestingModule({
    imports: [RuntimeModule.with({ settings, clock, log }), ConversationModule, ChannelsModule],
  })
    .overrideProvider(ChatModel)
    .useValue(model)
    .compile();
  for (const skill of skills) core.get(SkillsRegistry).register(skill, 'built_in');
  if (channel) core.get(Channels).add(channel);
  return core.init();
}
