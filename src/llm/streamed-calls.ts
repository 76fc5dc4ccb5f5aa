import { MAX_NESTING_LEVELS, nestsTooDeep } from '../runtime/nesting';
import { type JsonObject, holdsObject, objectOf, textOf } from './json';

const MAX_EXTRA_FIELDS = 16;
/** Each parses all of a call's arguments so far, to learn whether they are complete. */
const MAX_COMPLETENESS_CHECKS = 256;
/** Stands in for arguments that are too deep to write out, so that the call fails for the same reason. */
const TOO_DEEP = `{"":${'['.repeat(MAX_NESTING_LEVELS)}${']'.repeat(MAX_NESTING_LEVELS)}}`;

/** A call as the server gave it. Any of its texts may be empty. */
export interface WireCall {
  id: string;
  name: string;
  arguments: string;
  extra: JsonObject;
}

interface Piece extends WireCall {
  readonly index: number | undefined;
}

/** Puts tool calls together from their deltas, telling them apart by id, then index, then order. */
export class StreamedCalls {
  private readonly pieces: Piece[] = [];
  /** Calls whose name has come again since their last arguments. */
  private readonly namedAgain = new Set<Piece>();
  private completenessChecks = 0;

  get all(): readonly WireCall[] {
    return this.pieces;
  }

  /** Returns the characters that the delta holds. */
  add(delta: unknown): number {
    const piece = pieceOf(delta);
    const call = this.latestFor(piece);
    const idChars = piece.id === call?.id ? 0 : piece.id.length;
    if (call && !this.startsAnother(call, piece)) this.extend(call, piece);
    else if (piece.id || piece.name || piece.arguments) {
      this.pieces.push({ ...piece, name: piece.name || (call?.name ?? '') });
    }
    const extraChars = Object.keys(piece.extra).length > 0 ? JSON.stringify(piece.extra).length : 0;
    return idChars + piece.name.length + piece.arguments.length + extraChars;
  }

  private latestFor({ id, index, name }: Piece): Piece | undefined {
    const atIndex = (call: Piece): boolean => index === undefined || call.index === index;
    if (id === '') return this.pieces.findLast(atIndex) ?? (name ? undefined : this.lastUnindexed());
    return (
      this.pieces.findLast((call) => call.id === id && atIndex(call)) ??
      // A name under another index is another call, from a server that gives them all one id.
      this.pieces.findLast((call) => call.id === id && (!name || call.index === undefined)) ??
      // The id has come late.
      this.pieces.findLast((call) => call.id === '' && !name && index !== undefined && atIndex(call))
    );
  }

  private lastUnindexed(): Piece | undefined {
    return this.pieces.findLast(({ index }) => index === undefined);
  }

  /** With no id to go by, a call starts with another name, or with the same name and a second set of arguments. */
  private startsAnother(call: Piece, piece: Piece): boolean {
    if (piece.id !== '' || call.name === '') return false;
    if (piece.name !== '' && piece.name !== call.name) return call.id === '' || call.arguments !== '';
    const named = piece.name !== '' || this.namedAgain.has(call);
    if (call.id !== '' || !named || !piece.arguments.trimStart().startsWith('{')) return false;
    return ++this.completenessChecks <= MAX_COMPLETENESS_CHECKS && holdsObject(call.arguments);
  }

  private extend(call: Piece, piece: Piece): void {
    if (piece.arguments !== '') this.namedAgain.delete(call);
    else if (piece.name === call.name) this.namedAgain.add(call);
    call.id ||= piece.id;
    if (piece.name !== call.name) call.name += piece.name;
    call.arguments += piece.arguments;
    call.extra = boundedExtra(Object.entries({ ...call.extra, ...piece.extra }));
  }
}

function pieceOf(delta: unknown): Piece {
  const { id, index, type, function: named, ...rest } = objectOf(delta);
  const { name, arguments: args = null } = objectOf(named);
  return {
    id: textOf(id),
    index: typeof index === 'number' ? index : undefined,
    name: textOf(name),
    arguments: argumentsOf(args),
    // A null only pads a later delta, and must not replace what an earlier one gave.
    extra: boundedExtra(Object.entries(rest).filter(([, value]) => value !== null && !nestsTooDeep(value))),
  };
}

function argumentsOf(given: unknown): string {
  if (typeof given === 'string' || given === null) return textOf(given);
  return nestsTooDeep(given) ? TOO_DEEP : JSON.stringify(given);
}

function boundedExtra(fields: readonly [string, unknown][]): JsonObject {
  return Object.fromEntries(fields.slice(0, MAX_EXTRA_FIELDS));
}
