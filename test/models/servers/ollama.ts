import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WireBody } from '../../support/scripted-model/model-request';
import { type Toy, toyPath } from '../toy/toy-model';
import { lastTokens } from '../toy/vocabulary';
import { MODEL_NAME, type ModelServer, postJson, readTemplate } from './model-server';
import { Program } from './program';

/** When Ollama cuts tokens off a prompt, it keeps the end, and this many from the start. */
const KEPT_FIRST_TOKENS = 4;

interface Options {
  readonly toy?: Toy;
  readonly template?: 'chatml' | 'no-tools';
  readonly contextTokens?: number;
}

/** Ollama with its defaults, except that it is kept off the network and its model runs on one thread. */
export class Ollama implements ModelServer {
  private constructor(readonly program: Program) {}

  static async start({ toy = 'done', template = 'chatml', contextTokens }: Options = {}) {
    const program = await Program.prepare();
    const env = {
      OLLAMA_HOST: program.origin,
      OLLAMA_MODELS: join(program.home, 'models'),
      OLLAMA_NO_CLOUD: '1',
      ...(contextTokens && { OLLAMA_CONTEXT_LENGTH: `${contextTokens}` }),
    };
    await program.start('ollama', ['serve'], env, '/api/version');
    try {
      await createModel(program.origin, readFileSync(toyPath(toy)), readTemplate(`${template}.gotmpl`));
    } catch (error) {
      await program.stop();
      throw error;
    }
    return new Ollama(program);
  }

  get origin() {
    return this.program.origin;
  }

  /**
   * Ollama shortens a prompt twice. It drops the oldest messages, which its debug render shows. If the rest is
   * still too long it cuts tokens off the start, and then counts a full context.
   */
  async promptSeen(body: WireBody, promptTokens: number) {
    const request = { ...body, stream: false, stream_options: undefined, _debug_render_only: true };
    const answer = await postJson(`${this.origin}/v1/chat/completions`, request);
    const prompt = (answer as { _debug_info: { rendered_template: string } })._debug_info.rendered_template;
    const wasCut = promptTokens >= (await this.contextTokens());
    return wasCut ? lastTokens(prompt, promptTokens - KEPT_FIRST_TOKENS) : prompt;
  }

  /** The context that the model has been loaded with. */
  async contextTokens() {
    const loaded = (await (await fetch(`${this.origin}/api/ps`)).json()) as {
      models: { context_length: number }[];
    };
    return loaded.models[0]!.context_length;
  }

  stop() {
    return this.program.stop();
  }
}

async function createModel(origin: string, gguf: Buffer<ArrayBuffer>, template: string) {
  const digest = `sha256:${createHash('sha256').update(gguf).digest('hex')}`;
  const stored = await fetch(`${origin}/api/blobs/${digest}`, { method: 'POST', body: gguf });
  if (!stored.ok) throw new Error(`Ollama did not take the model file: ${await stored.text()}`);
  await postJson(`${origin}/api/create`, {
    model: MODEL_NAME,
    files: { 'toy.gguf': digest },
    template,
    parameters: { num_thread: 1 },
    stream: false,
  });
}
