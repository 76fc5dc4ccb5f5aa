import type { SettingValues } from '../config/read-settings';
import { StartError } from '../config/settings';
import type { ContextRequest } from './conversation/turn/fact-source';
import type { Channel } from './library/channel';
import { isRecord } from './runtime/shape';
import type { Skill } from './skills/skill';

/** What a program gives `TwospeedModule` or `serve`. A provider gets it with `@Inject(OPTIONS)`. */
export interface TwospeedOptions {
  readonly skills?: readonly Skill<object>[];
  readonly channels?: readonly Channel[];
  /** Returns facts about the speaker for both prompts: any JSON data, or a promise of it. They are not stored. */
  readonly context?: (request: ContextRequest) => unknown;
  /** Settings by their variable names. They override the environment, and `''` unsets one. */
  readonly settings?: SettingValues;
  /** A prefix for every route, such as `agent`. */
  readonly path?: string;
}

const NAMES: readonly string[] = [
  'skills',
  'channels',
  'context',
  'settings',
  'path',
] satisfies (keyof TwospeedOptions)[];

/** The compiler lets a misspelt option through in a factory's result. Each value is checked where it is used. */
export function checkOptions(options: unknown): void {
  if (!isRecord(options)) throw new StartError(['The options must be an object']);
  const problems = Object.keys(options)
    .filter((name) => !NAMES.includes(name))
    .map((name) => `${JSON.stringify(name)} is not an option. They are ${NAMES.join(', ')}`);
  if (options.settings !== undefined && !isRecord(options.settings))
    problems.push('settings must be an object');
  if (problems.length > 0) throw new StartError(problems);
}
