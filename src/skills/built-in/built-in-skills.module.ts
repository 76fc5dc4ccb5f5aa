import { Module } from '@nestjs/common';
import { StoreModule } from '../../store/store.module';
import { BuiltInSkills } from './built-in-skills';
import { ListStore } from './lists/list-store';
import { ReminderStore } from './lists/reminder-store';
import { MemoryStore } from './memory/memory-store';
import { OpenMeteo } from './weather/open-meteo';

@Module({
  imports: [StoreModule],
  providers: [BuiltInSkills, ListStore, ReminderStore, MemoryStore, OpenMeteo],
  exports: [BuiltInSkills, ListStore, ReminderStore, MemoryStore],
})
export class BuiltInSkillsModule {}
