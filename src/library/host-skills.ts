import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { StartError } from '../../config/settings';
import type { TwospeedOptions } from '../options';
import { Log } from '../runtime/log';
import { OPTIONS } from '../runtime/runtime.module';
import { isRecord } from '../runtime/shape';
import type { Skill } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { IS_SKILL } from './define-skill';
import { guardedSkill } from './guarded-skill';
import { type Entry, addEach, entriesOf } from './requirements';

/** Registers the skills of the `skills` option, and every provider that is marked `@TwospeedSkill()`. */
@Injectable()
export class HostSkills implements OnModuleInit {
  constructor(
    @Inject(OPTIONS) private readonly options: TwospeedOptions,
    private readonly discovery: DiscoveryService,
    private readonly registry: SkillsRegistry,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const listed = entriesOf('skills', this.options.skills);
    const provided = this.provided().filter(([, skill]) => !this.options.skills?.includes(skill));
    addEach([...listed, ...provided], (skill) =>
      this.registry.register(guardedSkill(skill, this.log), 'code'),
    );
  }

  /** Once each, as `useExisting` gives a provider a second name. */
  private provided(): Entry<Skill<object>>[] {
    const names = new Map<Skill<object>, string>();
    for (const wrapper of this.discovery.getProviders()) {
      const instance: unknown = wrapper.instance;
      const type: unknown = isRecord(instance) ? instance.constructor : wrapper.metatype;
      if (typeof type !== 'function' || !Reflect.hasMetadata(IS_SKILL, type)) continue;
      if (wrapper.isTransient || !wrapper.isDependencyTreeStatic())
        throw new StartError([
          `${type.name}: a skill must be a singleton, with no request-scoped dependency`,
        ]);
      names.set(instance as Skill<object>, type.name);
    }
    return [...names].map(([skill, name]) => [name, skill]);
  }
}
