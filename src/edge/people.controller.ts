import { Delete, Get, HttpCode, Param, Query } from '@nestjs/common';
import { Gate } from '../authority/gate-rule';
import { MemoryStore } from '../skills/built-in/memory/memory-store';
import { ApiRoute } from './openapi';
import { MemoriesQueryDto, MemoryPageDto, MemorySelectionDto, PersonDto } from './people.dto';
import { TwospeedController } from './twospeed-controller';

@TwospeedController('v1/people/:speaker', 'People')
export class PeopleController {
  constructor(private readonly store: MemoryStore) {}

  @Get('memories')
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute("Read a speaker's memories, oldest first", { 200: MemoryPageDto })
  async listMemories(
    @Param() { speaker }: PersonDto,
    @Query() { conversation_id, after }: MemoriesQueryDto,
  ): Promise<MemoryPageDto> {
    const page = await this.store.page({ speaker, conversationId: conversation_id }, Number(after));
    return {
      memories: page.memories.map(({ fact, conversationId, inGroup, at }) => ({
        fact,
        conversation_id: conversationId,
        group: inGroup,
        created_at: new Date(at).toISOString(),
      })),
      cursor: page.next,
    };
  }

  @Delete('memories')
  @HttpCode(204)
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute("Erase a speaker's memories", {
    description: 'The messages that they came from stay until their conversation is erased.',
    204: 'They are gone, or there were none.',
  })
  eraseMemories(
    @Param() { speaker }: PersonDto,
    @Query() { conversation_id }: MemorySelectionDto,
  ): Promise<void> {
    return this.store.erase({ speaker, conversationId: conversation_id });
  }
}
