import { Module } from '@nestjs/common';
import { StoreModule } from '../../store/store.module';
import { BuiltInSkills } from './built-in-skills';
import { ListStore } from './lists/list-store';
import { MemoryStore } from './memory/memory-store';
import { OpenMeteo } from './weather/open-meteo';

@Module({
  imports: [StoreModule],
  providers: [BuiltInSkills, ListStore, MemoryStore, OpenMeteo],
  exports: [BuiltInSkills, ListStore, MemoryStore],
})
export class BuiltInSkillsModule {}
