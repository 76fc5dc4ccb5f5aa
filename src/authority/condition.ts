import { createRequire } from 'node:module';
import type * as Cel from '@bufbuild/cel';
import type * as Extensions from '@bufbuild/cel/ext';
import { causeOf } from '../runtime/log';

/** Numbers are doubles to CEL, and bigints are its integers. */
export type Variables = Readonly<Record<string, unknown>>;

export type Condition = (variables: Variables) => boolean | { readonly problem: string };

/** The library takes 0.3 s to load, so a server with no rules does not load it. */
const load = createRequire(__filename);

/** Compiles a CEL expression. A problem gives the line and column at which it does not parse. */
export function compileCondition(source: string): Condition | { readonly problem: string } {
  const cel = load('@bufbuild/cel') as typeof Cel;
  const { celEnv, isCelError, parse, plan } = cel;
  const { strings } = load('@bufbuild/cel/ext') as typeof Extensions;
  try {
    const evaluate = plan(celEnv({ funcs: [...strings, ...strictCasts(cel)] }), parse(source));
    return (variables) => {
      const bindings = Object.entries(variables).map(([name, value]) => [name, toCel(value)]);
      const result = evaluate(Object.fromEntries(bindings) as Record<string, Cel.CelInput>);
      if (typeof result === 'boolean') return result;
      return { problem: isCelError(result) ? result.message : 'its value is not true or false' };
    };
  } catch (error) {
    return { problem: causeOf(error).replace(/^<input>:(\d+):(\d+):/, 'at line $1, column $2:') };
  }
}

/** The library reads "1,200" as NaN and "" as 0, and neither is over any limit. The CEL spec makes both errors. */
function strictCasts({ celFunc, celUint, CelScalar }: typeof Cel): Cel.CelFunc[] {
  const { DOUBLE, INT, STRING, UINT } = CelScalar;
  const numeral = (text: string): string => {
    if (text.trim() === '' || Number.isNaN(Number(text))) throw new Error('the text is not a number');
    return text;
  };
  return [
    celFunc('double', [STRING], DOUBLE, (text) => Number(numeral(text))),
    celFunc('int', [STRING], INT, (text) => BigInt(numeral(text))),
    celFunc('uint', [STRING], UINT, (text) => celUint(BigInt(numeral(text)))),
  ];
}

/** Objects become maps, or the library would take one with a `$typeName` key for a protobuf message. */
function toCel(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (typeof value !== 'object' || value === null) return value;
  return new Map(Object.entries(value).map(([key, inner]) => [key, toCel(inner)]));
}
