import type { SettingValues } from '../config/read-settings';
import type { ContextRequest } from './conversation/turn/fact-source';
import type { Channel } from './library/channel';
import type { Skill } from './skills/skill';

/** What a program gives `TwospeedModule` or `serve`. A provider gets it with `@Inject(OPTIONS)`. */
export interface TwospeedOptions {
  readonly skills?: readonly Skill<object>[];
  readonly channels?: readonly Channel[];
  /** Facts about the speaker, for both prompts: text, a list or other JSON data, or a promise of that. */
  readonly context?: (request: ContextRequest) => unknown;
  /** By their variable names. They go over the environment. */
  readonly settings?: SettingValues;
  /** A prefix for every route, such as `agent`. */
  readonly path?: string;
}
