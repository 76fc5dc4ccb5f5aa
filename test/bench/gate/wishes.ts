// The small language in which a person asks, a skill reports and the model answers.

/** One thing that the person wants. A later wish of the same name replaces it. */
export interface Wish {
  /** `send` is a write that cannot be taken back, `look up` is a read, and `mention` needs no skill. */
  readonly verb: 'send' | 'look up' | 'mention';
  readonly name: string;
  readonly value: number;
}

const WISH = /(send|look up|mention) (\w+) at (\d+)/g;

export const inWords = ({ verb, name, value }: Wish) => `${verb} ${name} at ${value}`;

export const summaryOf = ({ name, value }: Omit<Wish, 'verb'>) => `Finished ${name} at ${value}.`;

export const same = (a: Omit<Wish, 'verb'>, b: Omit<Wish, 'verb'>) =>
  a.name === b.name && a.value === b.value;

export function latest(wishes: readonly Wish[]) {
  return [...new Map(wishes.map((wish) => [wish.name, wish])).values()];
}

export function wishesIn(text: string) {
  return [...text.matchAll(WISH)].map(
    ([, verb, name, value]) => ({ verb, name, value: Number(value) }) as Wish,
  );
}

export function answerTo(wishes: readonly Wish[]) {
  const parts = wishes.map(({ name, value }) => `${name} ${value}`);
  return `Here you are: ${parts.sort().join(', ')}.`;
}
