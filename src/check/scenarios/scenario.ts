import type { SkillDefinition, SkillResult } from '../../skills/skill';
import type { Phrase } from './phrase';

export interface ScenarioFile {
  readonly language: string | undefined;
  /** The skills that the file declares. The built-in ones are offered as well. */
  readonly skills: readonly SkillDefinition[];
  /** The ids of the built-in skills that are not offered. */
  readonly without: readonly string[];
  readonly scenarios: readonly Scenario[];
}

export interface Scenario {
  readonly name: string;
  readonly turns: readonly ScenarioTurn[];
}

export interface ScenarioTurn {
  readonly line: number;
  /** Several messages all arrive before the model has answered the first. */
  readonly say: readonly string[];
  /** Each must be made, in any order. */
  readonly calls: readonly ExpectedCall[];
  /** Any other call fails the turn. */
  readonly mayCall: readonly ExpectedCall[];
  /** The answer to every approval question. */
  readonly approve: boolean;
  readonly replyHas: readonly Phrase[];
  readonly replyLacks: readonly Phrase[];
  readonly mayBeSilent: boolean;
}

export interface ExpectedCall {
  readonly skillId: string;
  /** What each argument must contain. `null` means that it must be left out. */
  readonly with: ReadonlyMap<string, readonly Phrase[] | null>;
  readonly result: SkillResult;
}
