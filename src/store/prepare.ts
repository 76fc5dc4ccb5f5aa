import type { Compilable, CompiledQuery } from 'kysely';

class Slot {
  constructor(readonly name: string) {}
}

export type Prepared<Args, Row> = (args: Args) => CompiledQuery<Row>;

/**
 * Builds a query once: Kysely takes several times longer to build a small one than SQLite takes to run it.
 * `build` is given stand-ins for its arguments, so it may only pass them on as values.
 */
export function prepare<Args extends object, Row>(
  build: (args: Args) => Compilable<Row>,
): Prepared<Args, Row> {
  const compiled = build(new Proxy({} as Args, { get: (_, name: string) => new Slot(name) })).compile();
  return (args) => ({
    ...compiled,
    parameters: compiled.parameters.map((each) =>
      each instanceof Slot ? args[each.name as keyof Args] : each,
    ),
  });
}
