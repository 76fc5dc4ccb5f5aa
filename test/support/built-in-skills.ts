import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import Ajv from 'ajv';
import { ENGLISH } from '../../config/sentences';
import { parseSettings } from '../../config/settings';
import { createLog } from '../../src/runtime/log';
import { RuntimeModule } from '../../src/runtime/runtime.module';
import { BuiltInSkills } from '../../src/skills/built-in/built-in-skills';
import { BuiltInSkillsModule } from '../../src/skills/built-in/built-in-skills.module';
import { ListStore } from '../../src/skills/built-in/lists/list-store';
import { ReminderStore } from '../../src/skills/built-in/lists/reminder-store';
import type { SkillArguments, SkillContext } from '../../src/skills/skill';
import { Database } from '../../src/store/database';
import { OpenMeteoStandIn } from './open-meteo';
import { VirtualClock } from './virtual-clock';

@Module({})
class SkillsAlone {}

/**
 * The built-in skills on an in-memory database and the Open-Meteo stand-in, with conversations `a` and `b`.
 * It is Wednesday 3 February 2027, 10:18 UTC.
 */
export async function startBuiltInSkills(env: Record<string, string> = {}) {
  const clock = new VirtualClock();
  const openMeteo = await OpenMeteoStandIn.start({ now: () => clock.now() });
  const logged: string[] = [];
  const log = createLog('debug', { write: (line) => logged.push(line) });
  const settings = parseSettings({ DATABASE_URL: 'sqlite::memory:', ...openMeteo.env, ...env });
  const app = await NestFactory.createApplicationContext(
    { module: SkillsAlone, imports: [RuntimeModule.with({ settings, clock, log }), BuiltInSkillsModule] },
    { logger: false, abortOnError: false },
  );
  const db = app.get(Database);
  await db
    .insertInto('conversations')
    .values(['a', 'b'].map((id) => ({ id, busy: 0, updated_at: 0, state: '{}' })))
    .execute();

  const skills = app.get(BuiltInSkills).all;
  const skill = (id: string) => skills.find((each) => each.id === id)!;
  const ajv = new Ajv();

  function run(id: string, args: SkillArguments = {}, context: Partial<SkillContext> = {}) {
    if (!ajv.validate(skill(id).parameters, args)) throw new Error(ajv.errorsText());
    const { signal } = new AbortController();
    return skill(id).run(
      args,
      {
        conversationId: 'a',
        speaker: 'Ana',
        callId: 'a call',
        timezone: 'UTC',
        language: 'en',
        signal,
        progress: () => undefined,
        ...context,
      },
      ENGLISH,
    );
  }

  async function close() {
    await app.close();
    await openMeteo.close();
  }

  const [store, reminders] = [app.get(ListStore), app.get(ReminderStore)];
  return { clock, openMeteo, logged, db, store, reminders, skills, skill, run, close };
}

export type RunningSkills = Awaited<ReturnType<typeof startBuiltInSkills>>;
