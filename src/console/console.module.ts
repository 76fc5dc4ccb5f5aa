import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { PageController } from './page.controller';
import { TraceController } from './trace.controller';

@Module({
  imports: [ConversationModule, AuthorityModule, StoreModule],
  controllers: [PageController, TraceController],
})
export class ConsoleModule {}
