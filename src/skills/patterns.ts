/** Whether a skill id matches any of the patterns, in which `*` stands for anything. */
export function matchesAny(patterns: readonly string[] | undefined, id: string): boolean {
  return patterns?.some((pattern) => toRegExp(pattern).test(id)) ?? false;
}

function toRegExp(pattern: string): RegExp {
  const literals = pattern.split(/\*+/).map((literal) => literal.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 's');
}
