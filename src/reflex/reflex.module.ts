import { Module } from '@nestjs/common';
import type { Packs } from '../../config/pack';
import { loadPacks } from '../../config/packs';
import { AgentSettings } from '../../config/settings/agent';
import { ReflexSettings } from '../../config/settings/reflex';
import { MessageReader } from './words/message-reader';

export const PACKS = Symbol('Packs');

/** The only file of the reflex lane that knows of Nest or reads configuration. */
@Module({
  providers: [
    { provide: PACKS, inject: [ReflexSettings], useFactory: ({ packs }: ReflexSettings) => loadPacks(packs) },
    {
      provide: MessageReader,
      inject: [PACKS, AgentSettings, ReflexSettings],
      useFactory: (packs: Packs, agent: AgentSettings, reflex: ReflexSettings) =>
        new MessageReader(packs, agent.name, reflex),
    },
  ],
  exports: [PACKS, MessageReader],
})
export class ReflexModule {}
