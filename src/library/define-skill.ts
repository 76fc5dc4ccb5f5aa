import { SetMetadata } from '@nestjs/common';
import type { Skill, SkillArguments, SkillDefinition } from '../skills/skill';

type Schema = SkillDefinition['parameters'];

/** The arguments that pass a JSON Schema. What the schema's type does not show is `unknown`. */
export type ArgumentsOf<S> = S extends { properties: object } ? ObjectOf<S> : SkillArguments;

type ValueOf<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : S extends { type: infer Type }
      ? OfType<Type extends readonly (infer One)[] ? One : Type, S> | NullIfAllowed<S>
      : S extends { anyOf: readonly (infer Option)[] } | { oneOf: readonly (infer Option)[] }
        ? ValueOf<Option>
        : unknown;

type NullIfAllowed<S> = S extends { nullable: true } ? null : never;

type OfType<Type, S> = Type extends keyof Scalars
  ? Scalars[Type]
  : Type extends 'array'
    ? (S extends { items: infer Item; prefixItems?: never } ? ValueOf<Item> : unknown)[]
    : Type extends 'object'
      ? ArgumentsOf<S>
      : unknown;

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type ObjectOf<S extends { properties: object }, Fields = S['properties']> = Flat<
  { [Name in keyof Fields & RequiredIn<S>]: ValueOf<Fields[Name]> } & {
    [Name in Exclude<keyof Fields, RequiredIn<S>>]?: ValueOf<Fields[Name]>;
  }
>;

/** A list that is typed only as `string[]` promises no field. */
type RequiredIn<S> = S extends { required: readonly (infer Name)[] }
  ? string extends Name
    ? never
    : Name
  : never;

type Flat<T> = { [Name in keyof T]: T[Name] } & {};

type Frozen<T> = T extends object ? { readonly [Name in keyof T]: Frozen<T[Name]> } : T;

/** Types a skill's arguments from its `parameters`. It returns the skill, for the `skills` option. */
export function defineSkill<
  const S extends Schema,
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it keeps an `enum`'s literal from widening
  const Predicted extends Frozen<ArgumentsOf<S>> | null | undefined,
>(
  skill: Omit<Skill<NoInfer<ArgumentsOf<S>>>, 'predict'> & {
    readonly parameters: S;
    predict?(text: string): Predicted;
  },
): Skill<ArgumentsOf<S>> {
  return skill as Skill<ArgumentsOf<S>>;
}

export const IS_SKILL = 'twospeed:skill';

/** Marks a provider, in any module of the application, as a skill. Its class implements `Skill`. */
export function TwospeedSkill(): ClassDecorator {
  return SetMetadata(IS_SKILL, true);
}
