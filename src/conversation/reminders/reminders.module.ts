import { Module } from '@nestjs/common';
import { BuiltInSkillsModule } from '../../skills/built-in/built-in-skills.module';
import { StoreModule } from '../../store/store.module';
import { ConversationModule } from '../conversation.module';
import { ReminderLoop } from './reminder-loop';
import { ReminderSender } from './reminder-sender';

@Module({
  imports: [ConversationModule, BuiltInSkillsModule, StoreModule],
  providers: [ReminderLoop, ReminderSender],
})
export class RemindersModule {}
