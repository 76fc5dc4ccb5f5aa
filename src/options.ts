import type { SettingValues } from '../config/read-settings';
import type { Channel } from './channels/channel';
import type { Skill } from './skills/skill';

/** What a program gives `TwospeedModule` or `serve`. A provider gets it with `@Inject(OPTIONS)`. */
export interface TwospeedOptions {
  readonly skills?: readonly Skill[];
  readonly channels?: readonly Channel[];
  /** By their variable names. They go over the environment. */
  readonly settings?: SettingValues;
  /** A prefix for every route, such as `agent`. */
  readonly path?: string;
}
