import type { ToolSpec } from './chat-model';
import { sum } from './tokens';

const MAX_READ_CHARS = 2000;
/** "reminder" and "reminding" are one word. */
const STEM_CHARS = 5;
const NAME_WEIGHT = 3;

const stemsByTool = new WeakMap<ToolSpec, Map<string, number>>();

/**
 * The tools that share the rarest words with the request come first, and equals keep their order.
 * @param request each text counts twice as much as the one before it.
 */
export function rankTools<Item>(
  items: readonly Item[],
  toolOf: (item: Item) => ToolSpec,
  request: readonly string[],
): Item[] {
  const wanted = new Map(request.flatMap((text, index) => stemsIn(text).map((stem) => [stem, 2 ** index])));
  const tools = items.map((item) => ({ item, stems: stemsOf(toolOf(item)) }));
  const worth = [...wanted].map(([stem, weight]) => {
    const users = tools.filter(({ stems }) => stems.has(stem)).length;
    return { stem, weight: weight * Math.log((tools.length + 1) / (users + 1)) };
  });
  return tools
    .map(({ item, stems }) => ({
      item,
      score: sum(worth.map(({ stem, weight }) => weight * (stems.get(stem) ?? 0))),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

function stemsOf(tool: ToolSpec): Map<string, number> {
  const stems =
    stemsByTool.get(tool) ??
    new Map([
      ...stemsIn(tool.description).map((stem) => [stem, 1] as const),
      ...stemsIn(tool.id).map((stem) => [stem, NAME_WEIGHT] as const),
    ]);
  stemsByTool.set(tool, stems);
  return stems;
}

function stemsIn(text: string): string[] {
  const spaced = text.slice(0, MAX_READ_CHARS).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  const words = spaced.toLowerCase().match(/\p{L}{3,}|\d+/gu) ?? [];
  return words.map((word) => word.replace(/s$/, '').slice(0, STEM_CHARS));
}
