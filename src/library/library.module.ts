import { AsyncResource } from 'node:async_hooks';
import { Global, Module } from '@nestjs/common';
import { TurnSettings } from '../../config/settings/turn';
import { ChannelsModule } from '../channels/channels.module';
import { ConversationModule } from '../conversation/conversation.module';
import { FactSource } from '../conversation/turn/fact-source';
import type { TwospeedOptions } from '../options';
import { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { OPTIONS } from '../runtime/runtime.module';
import { SkillsModule } from '../skills/skills.module';
import { Conversations } from './conversations';
import { HostChannels } from './host-channels';
import { HostContext } from './host-context';
import { HostSkills } from './host-skills';
import { WireConversations } from './wire-conversations';

/**
 * Joins a program's own code to twospeed. Nest starts a global module first, so its skills are there before MCP
 * servers take their names, and its channels before a turn is resumed.
 */
@Global()
@Module({
  imports: [ChannelsModule, ConversationModule, SkillsModule],
  providers: [
    HostSkills,
    HostChannels,
    WireConversations,
    {
      provide: Conversations,
      inject: [WireConversations],
      // Only the methods are exposed, so the host cannot reach internal providers, and its Nest finds no lifecycle hooks.
      useFactory: (wire: WireConversations): Conversations => ({
        // Bound, so that the turn does not inherit the caller's `AsyncLocalStorage`: it serves later callers too.
        post: AsyncResource.bind((id, event) => wire.post(id, event)),
        events: (id, options) => wire.events(id, options),
        say: AsyncResource.bind((id, text, options) => wire.say(id, text, options)),
        handOver: AsyncResource.bind((id, to) => wire.handOver(id, to)),
        approvals: (query) => wire.approvals(query),
        answerApproval: AsyncResource.bind((id, approvalId, answer) =>
          wire.answerApproval(id, approvalId, answer),
        ),
      }),
    },
    {
      provide: FactSource,
      inject: [OPTIONS, TurnSettings, Clock, Log],
      useFactory: ({ context }: TwospeedOptions, settings: TurnSettings, clock: Clock, log: Log) =>
        context === undefined ? null : new HostContext(context, settings, clock, log),
    },
  ],
  exports: [FactSource],
})
export class LibraryModule {}
