import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { Overview } from './overview';
import { OverviewController } from './overview.controller';
import { PageController } from './page.controller';
import { TraceController } from './trace.controller';
import { WithStaff } from './with-staff';

@Module({
  imports: [ConversationModule, AuthorityModule, StoreModule],
  controllers: [PageController, TraceController, OverviewController],
  providers: [Overview, WithStaff],
})
export class ConsoleModule {}
