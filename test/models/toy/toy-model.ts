import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Tensor, writeGguf } from './gguf';
import { installVocabulary, readVocabulary } from './vocabulary';

const WIDTH = 64;
const CONTEXT_TOKENS = 131_072;
/** The next word gets a logit of 8 times this, and every other token about 0, so sampling has no say. */
const CERTAINTY = 8;
const BLOCK_WEIGHT = 0.001;
const TOKEN_TYPE = { normal: 1, control: 3, added: 4 };

const CALL = [
  '<tool_call>',
  '\n{"name": "weather_forecast",',
  ' "arguments": {"location": "Oslo"}}\n',
  '</tool_call>',
];

/** What each toy says, a token at a time, whatever it is asked. */
const TOYS = {
  done: { words: ['done.'], endless: false },
  // Ollama stops a model that repeats a single token.
  loop: { words: [' round and', ' round it', ' goes,'], endless: true },
  // Its block is wide, so that reading a prompt takes time too.
  slow: { words: [' round and', ' round it', ' goes,'], endless: true, blockWidth: 8192 },
  call: { words: CALL, endless: false },
  final: { words: ['final\n', ...CALL], endless: false },
};

export type Toy = keyof typeof TOYS;

export const TOY_FOLDER = join(__dirname, '../vocabulary/node_modules/.toys');

export const toyPath = (toy: Toy, folder = TOY_FOLDER) => join(folder, `${toy}.gguf`);

/** Writes models with no trained weights that real servers load, and that count tokens as Qwen3 does. */
export function writeToys(folder = TOY_FOLDER, toys: readonly Toy[] = ['done', 'loop', 'call', 'final']) {
  installVocabulary();
  mkdirSync(folder, { recursive: true });
  const vocabulary = readVocabulary();
  return toys.map((toy) => {
    writeToy(toyPath(toy, folder), TOYS[toy], vocabulary);
    return toyPath(toy, folder);
  });
}

function writeToy(
  path: string,
  { words, endless, blockWidth = WIDTH }: { words: string[]; endless: boolean; blockWidth?: number },
  { model, added_tokens, chat_template, eos_token }: ReturnType<typeof readVocabulary>,
) {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const types = tokens.map(() => TOKEN_TYPE.normal);
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content;
    types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.added;
  }
  // No merge leads to a new word, so prompts are split into the same tokens as without it.
  const ids = words.map((word) => {
    const token = word.replaceAll(' ', 'Ġ').replaceAll('\n', 'Ċ');
    if (!tokens.includes(token)) types[tokens.push(token) - 1] = TOKEN_TYPE.normal;
    return tokens.indexOf(token);
  });
  const end = tokens.indexOf(eos_token);

  const metadata = {
    'general.architecture': 'llama',
    'general.name': 'toy',
    'general.file_type': 0,
    'llama.block_count': 1,
    'llama.context_length': CONTEXT_TOKENS,
    'llama.embedding_length': WIDTH,
    'llama.feed_forward_length': blockWidth,
    'llama.attention.head_count': 1,
    'llama.attention.head_count_kv': 1,
    'llama.attention.layer_norm_rms_epsilon': 1e-6,
    'llama.rope.dimension_count': WIDTH,
    'llama.vocab_size': tokens.length,
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'qwen2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': model.merges.map((pair) => pair.join(' ')),
    'tokenizer.ggml.bos_token_id': tokens.indexOf('<|endoftext|>'),
    'tokenizer.ggml.eos_token_id': end,
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': chat_template,
  };
  writeGguf(path, metadata, {
    ...chain(tokens.length, ids, endless ? ids[0]! : end),
    ...idleBlock(blockWidth),
  });
}

/** Each word has an axis of its own, which the output points at the next. All other tokens share axis 0. */
function chain(tokenCount: number, ids: number[], afterLast: number): Record<string, Tensor> {
  const shape = [WIDTH, tokenCount];
  const embedding = new Float32Array(WIDTH * tokenCount);
  for (let id = 0; id < tokenCount; id++) embedding[id * WIDTH + ids.indexOf(id) + 1] = 1;
  const output = new Float32Array(WIDTH * tokenCount);
  for (const [axis, id] of [...ids, afterLast].entries()) output[id * WIDTH + axis] = CERTAINTY;
  return {
    'token_embd.weight': { shape, data: embedding },
    'output_norm.weight': ones(),
    'output.weight': { shape, data: output },
  };
}

/** A block that is really computed, with weights too small to change the outcome. */
function idleBlock(blockWidth: number): Record<string, Tensor> {
  const matrices = (names: string[], columns: number, rows: number) => {
    const data = Float32Array.from({ length: columns * rows }, (_, at) => BLOCK_WEIGHT * Math.sin(at ** 2));
    return Object.fromEntries(
      names.map((name) => [`blk.0.${name}.weight`, { shape: [columns, rows], data }]),
    );
  };
  return {
    'blk.0.attn_norm.weight': ones(),
    'blk.0.ffn_norm.weight': ones(),
    ...matrices(['attn_q', 'attn_k', 'attn_v', 'attn_output'], WIDTH, WIDTH),
    ...matrices(['ffn_gate', 'ffn_up'], WIDTH, blockWidth),
    ...matrices(['ffn_down'], blockWidth, WIDTH),
  };
}

function ones(): Tensor {
  return { shape: [WIDTH], data: new Float32Array(WIDTH).fill(1) };
}
