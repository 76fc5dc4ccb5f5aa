import { COMPILER_TIMEOUT_MS, compile, errorsOf } from '../../test/support/compile';
import type { TwospeedOptions } from '../options';
import type { Skill, SkillArguments } from '../skills/skill';
import type { Channel } from './channel';
import { type ArgumentsOf, defineSkill } from './define-skill';

/* eslint-disable @typescript-eslint/require-await, @typescript-eslint/no-unused-vars -- as a user would write them */

const lookUp = defineSkill({
  id: 'shop.order',
  description: 'Look up an order.',
  effect: 'read',
  defaultPolicy: 'allow',
  parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  run: async ({ id }, { speaker, signal }) => ({ status: 'success', summary: `Order ${id} has shipped.` }),
});

const basics = { id: 'a', description: 'a', effect: 'read', defaultPolicy: 'allow' } as const;
const success = { status: 'success', summary: '' } as const;

const everyKind = defineSkill({
  ...basics,
  parameters: {
    type: 'object',
    properties: {
      count: { type: 'integer', minimum: 1 },
      size: { type: 'string', enum: ['s', 'm'] },
      gift: { type: ['boolean', 'null'] },
      note: { type: 'string', nullable: true },
      kind: { const: 'order' },
      when: { anyOf: [{ type: 'string' }, { type: 'number' }] },
      items: {
        type: 'array',
        items: { type: 'object', properties: { sku: { type: 'string' } }, required: ['sku'] },
      },
      extra: { type: 'object' },
      other: { $ref: '#/$defs/other' },
    },
    required: ['count', 'size'],
  },
  predict: (text) => (text ? { count: 1, size: 's', items: [{ sku: text.trim() }] } : undefined),
  describe: ({ count }) => count.toFixed(),
  run: async () => success,
});

defineSkill({
  ...basics,
  parameters: {
    type: 'object',
    properties: { id: { type: 'string' }, n: { type: 'number' } },
    required: ['id'],
  },
  // @ts-expect-error -- it is required
  predict: () => ({ n: 1 }),
  // @ts-expect-error -- there is no such argument
  describe: ({ name }) => String(name),
  // @ts-expect-error -- it may be left out
  run: async ({ n }) => ({ status: 'success', summary: n.toFixed() }),
});

interface Refund {
  readonly id: string;
}
declare const refund: Skill<Refund>;
declare const stored: Refund;
defineSkill({
  ...basics,
  parameters: { type: 'object', properties: { id: { type: 'string' } } },
  predict: (text) => /\d+/.exec(text) && { id: text },
  run: async () => ({ ...success, details: stored }),
});
const widened = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only this tells `any` from other types
type Same<A, B> = (<T>() => T extends A ? 1 : 0) extends <T>() => T extends B ? 1 : 0 ? true : false;
type Holds<Claim extends true> = Claim;
type Given<S extends Skill<object>> = Parameters<S['run']>[0];

export type ArgumentsFollowFromTheSchema = [
  Holds<Same<Given<typeof lookUp>, { id: string }>>,
  Holds<
    Same<
      Given<typeof everyKind>,
      {
        count: number;
        size: 's' | 'm';
        gift?: boolean | null;
        note?: string | null;
        kind?: 'order';
        when?: string | number;
        items?: { sku: string }[];
        extra?: SkillArguments;
        other?: unknown;
      }
    >
  >,
  Holds<Same<ArgumentsOf<{ type: 'object' }>, SkillArguments>>,
  Holds<Same<ArgumentsOf<typeof widened>, { id?: unknown }>>,
];

const channel: Channel = { name: 'pager', send: async (id) => ({ kind: id ? 'shown' : 'refused' }) };

export const options = (): TwospeedOptions => ({ skills: [lookUp, everyKind, refund], channels: [channel] });

it(
  "types a skill's arguments from its schema",
  () => {
    const program = compile(__filename);
    expect(errorsOf(program, program.getSourceFile(__filename)!)).toEqual([]);
  },
  COMPILER_TIMEOUT_MS,
);
