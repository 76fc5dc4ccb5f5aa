import { Module } from '@nestjs/common';
import { StoreModule } from '../../store/store.module';
import { ConversationModule } from '../conversation.module';
import { Retention } from './retention';

@Module({
  imports: [ConversationModule, StoreModule],
  providers: [Retention],
  exports: [Retention],
})
export class RetentionModule {}
