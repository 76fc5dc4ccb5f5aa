import { MAX_BUBBLE_UNITS } from './paragraph';

/** The line under a Markdown table's header. */
const RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const FENCE = /```|~~~/;

/** Cuts a long table between its rows, and starts each part with the header. */
export class TableSplitter {
  /** That of the table in which the last piece ended, with its rule. */
  private header = '';

  constructor(private readonly maxChars: number) {}

  split(piece: string, gapBefore: string): string[] {
    const hasRows = piece.includes('|') && !FENCE.test(piece);
    if (!hasRows || gapBefore !== '\n') this.header = '';
    if (!hasRows) return [piece];
    const maxUnits = Math.min(this.maxChars, MAX_BUBBLE_UNITS);
    const lines = piece.split('\n');
    const parts: string[] = [];
    for (const [index, line] of lines.entries()) {
      const [above, isRule] = [lines[index - 1], RULE.test(line)];
      if (isRule && above?.includes('|')) this.header = `${above.trim()}\n${line}`;
      else if (!line.includes('|')) this.header = '';
      const last = parts.pop();
      const room = (last?.length ?? 0) + line.length < MAX_BUBBLE_UNITS;
      const full = this.header && !isRule && !RULE.test(above ?? '') && `${last}\n${line}`.length > maxUnits;
      if (last !== undefined && room && !full) parts.push(`${last}\n${line}`);
      else parts.push(last ?? '', this.withHeader(line));
    }
    return parts.map((part) => part.trim()).filter(Boolean);
  }

  private withHeader(row: string): string {
    return this.header.length + row.length < MAX_BUBBLE_UNITS ? `${this.header}\n${row}` : row;
  }
}
