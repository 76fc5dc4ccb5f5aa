import { writeFileSync } from 'node:fs';

const VERSION = 3;
const ALIGNMENT_BYTES = 32;
/** The format's numbers for the types of a metadata value. */
const TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const FLOAT32_TENSOR = 0;

/** A whole number is written as a uint32, or in a list as an int32. Any other number is a float32. */
type Value = string | number | boolean | string[] | number[];

export interface Tensor {
  /** The length of a row comes first. */
  readonly shape: readonly number[];
  readonly data: Float32Array;
}

export function writeGguf(path: string, metadata: Record<string, Value>, tensors: Record<string, Tensor>) {
  const [entries, named] = [Object.entries(metadata), Object.entries(tensors)];
  const head: Buffer[] = [Buffer.from('GGUF'), uint32(VERSION), uint64(named.length), uint64(entries.length)];
  for (const [key, value] of entries) head.push(text(key), typed(value));

  const blocks: Buffer[] = [];
  let offset = 0;
  for (const [name, { shape, data }] of named) {
    head.push(text(name), uint32(shape.length), ...shape.map(uint64), uint32(FLOAT32_TENSOR), uint64(offset));
    const block = aligned(Buffer.from(data.buffer));
    blocks.push(block);
    offset += block.length;
  }
  writeFileSync(path, Buffer.concat([aligned(Buffer.concat(head)), ...blocks]));
}

function typed(value: Value) {
  if (typeof value === 'string') return Buffer.concat([uint32(TYPE.string), text(value)]);
  if (typeof value === 'boolean') return Buffer.concat([uint32(TYPE.boolean), Buffer.of(Number(value))]);
  if (typeof value === 'number') {
    return Number.isInteger(value)
      ? Buffer.concat([uint32(TYPE.uint32), uint32(value)])
      : Buffer.concat([uint32(TYPE.float32), Buffer.from(Float32Array.of(value).buffer)]);
  }
  const itemType = typeof value[0] === 'string' ? TYPE.string : TYPE.int32;
  const items = value.map((item) => (typeof item === 'string' ? text(item) : uint32(item)));
  return Buffer.concat([uint32(TYPE.array), uint32(itemType), uint64(value.length), Buffer.concat(items)]);
}

function uint32(value: number) {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

function uint64(value: number) {
  const bytes = Buffer.allocUnsafe(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

function text(value: string) {
  return Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
}

function aligned(bytes: Buffer) {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT_BYTES) * ALIGNMENT_BYTES);
}
