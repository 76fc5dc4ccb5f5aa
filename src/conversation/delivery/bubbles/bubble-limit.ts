import { characterStart } from './characters';
import { MAX_BUBBLE_UNITS } from './paragraph';

const MAX_BUBBLES = 100;
/** These go out as they come. The others, when filled, have room for the longest reply that a model may write. */
const STREAMED_BUBBLES = 45;
const ROOM = MAX_BUBBLES - STREAMED_BUBBLES;
/** How far short of full a bubble may stop, so as to end at a space. */
const MAX_SLACK_UNITS = 200;
const GROWTH = 1.25;

interface Piece {
  readonly text: string;
  readonly gapBefore: string;
}

/** Keeps a reply to `MAX_BUBBLES`. Its later bubbles wait for the end, and are joined if there are too many. */
export class BubbleLimit {
  private readonly ready: string[] = [];
  private streamed = 0;
  private held: Piece[] = [];
  private heldUnits = 0;

  constructor(private readonly usualChars: number) {}

  add(text: string, gapBefore: string): void {
    if (this.streamed < STREAMED_BUBBLES) {
      this.streamed += 1;
      this.ready.push(text);
    } else if (this.heldUnits <= ROOM * MAX_BUBBLE_UNITS) {
      this.heldUnits += text.length;
      this.held.push({ text, gapBefore });
    }
  }

  take(): string[] {
    return this.ready.splice(0);
  }

  end(): string[] {
    const bubbles = [...this.take(), ...fit(this.held, Math.max(this.usualChars, this.heldUnits / ROOM))];
    this.streamed = 0;
    this.held = [];
    this.heldUnits = 0;
    return bubbles;
  }
}

function fit(pieces: readonly Piece[], fromUnits: number): string[] {
  let bubbles = pieces.map(({ text }) => text);
  for (let units = fromUnits; bubbles.length > ROOM; units *= GROWTH) {
    if (units > MAX_BUBBLE_UNITS * GROWTH) return fill(join(pieces, Infinity).join(''));
    bubbles = join(pieces, Math.min(units, MAX_BUBBLE_UNITS));
  }
  return bubbles;
}

function join(pieces: readonly Piece[], maxUnits: number): string[] {
  const bubbles: string[] = [];
  for (const { text, gapBefore } of pieces) {
    const last = bubbles.at(-1);
    if (last === undefined || last.length + gapBefore.length + text.length > maxUnits) bubbles.push(text);
    else bubbles[bubbles.length - 1] = last + gapBefore + text;
  }
  return bubbles;
}

/** The last resort takes no account of sentences, and ends in "…" if even so there is too much. */
function fill(whole: string): string[] {
  const bubbles: string[] = [];
  let rest = whole;
  while (rest !== '' && bubbles.length < ROOM) {
    const most = characterStart(rest, 0, MAX_BUBBLE_UNITS - 1);
    const space = Math.max(rest.lastIndexOf(' ', most), rest.lastIndexOf('\n', most));
    const cut = most < rest.length && space >= MAX_BUBBLE_UNITS - MAX_SLACK_UNITS ? space : most;
    const bubble = rest.slice(0, cut).trimEnd();
    rest = rest.slice(cut).trimStart();
    bubbles.push(rest !== '' && bubbles.length === ROOM - 1 ? `${bubble}…` : bubble);
  }
  return bubbles;
}
