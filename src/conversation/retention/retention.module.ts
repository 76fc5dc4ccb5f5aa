import { Module } from '@nestjs/common';
import { StoreModule } from '../../store/store.module';
import { ConversationModule } from '../conversation.module';
import { OneTurnSweeper } from './one-turn-sweeper';
import { Retention } from './retention';

@Module({
  imports: [ConversationModule, StoreModule],
  providers: [Retention, OneTurnSweeper],
})
export class RetentionModule {}
