import { Injectable } from '@nestjs/common';
import { SkillSettings } from '../../../config/settings/skills';
import { Clock } from '../../runtime/clock';
import type { OwnSkill } from '../own-skill';
import { addItemSkill } from './lists/add-item-skill';
import { ListStore } from './lists/list-store';
import { readItemsSkill } from './lists/read-items-skill';
import { clearListSkill, completeItemSkill, removeItemSkill } from './lists/removal-skills';
import { memorySkills } from './memory/memory-skills';
import { MemoryStore } from './memory/memory-store';
import { clockSkill } from './time/clock-skill';
import { OpenMeteo } from './weather/open-meteo';
import { weatherSkill } from './weather/weather-skill';

@Injectable()
export class BuiltInSkills {
  readonly all: readonly OwnSkill[];

  constructor(
    settings: SkillSettings,
    clock: Clock,
    openMeteo: OpenMeteo,
    lists: ListStore,
    memories: MemoryStore,
  ) {
    const listSkills: OwnSkill<object>[] = [
      addItemSkill(lists, clock),
      readItemsSkill(lists, clock),
      completeItemSkill(lists, clock),
      removeItemSkill(lists, clock),
      clearListSkill(lists),
    ];
    const skills: OwnSkill<object>[] = [
      weatherSkill(openMeteo, clock, settings.defaultLocation),
      clockSkill(clock, openMeteo),
      ...listSkills.map((skill) => ({ ...skill, needsLastingConversation: true })),
      ...(settings.memoryScope === 'off' ? [] : memorySkills(memories)),
    ];
    // Each skill's schema, checked before it runs, is what makes its narrower argument type hold.
    this.all = skills as OwnSkill[];
  }
}
