import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WireBody } from '../../support/scripted-model/model-request';
import { type Toy, toyPath } from '../toy/toy-model';
import { type ModelServer, postJson, readTemplate } from './model-server';
import { Program } from './program';

export type Rule = 'short-ids' | 'single-call' | 'alternate-roles';

interface Options {
  readonly toy?: Toy;
  readonly contextTokens?: number;
  readonly slots?: number;
  /** By default the model's own, which is Qwen3's. With rules, a plain one that enforces them. */
  readonly template?: 'no-tools' | readonly Rule[];
}

/** llama.cpp's server, on one thread, and otherwise with its default flags. */
export class LlamaServer implements ModelServer {
  private constructor(readonly program: Program) {}

  static async start({ toy = 'done', contextTokens = 4096, slots, template }: Options = {}) {
    const program = await Program.prepare();
    const args = ['-m', toyPath(toy), '--port', `${program.port}`, '-t', '1', '-c', `${contextTokens}`];
    if (slots) args.push('-np', `${slots}`);
    if (template) {
      const parts =
        template === 'no-tools' ? [template] : [...template.map((rule) => `rules/${rule}`), 'chatml'];
      const path = join(program.home, 'template.jinja');
      writeFileSync(path, parts.map((part) => readTemplate(`${part}.jinja`)).join(''));
      args.push('--chat-template-file', path);
    }
    await program.start('llama-server', args, { OMP_NUM_THREADS: '1' }, '/health');
    return new LlamaServer(program);
  }

  get origin() {
    return this.program.origin;
  }

  /** It refuses a prompt that is too long, and never cuts one. */
  async promptSeen(body: WireBody) {
    return ((await postJson(`${this.origin}/apply-template`, body)) as { prompt: string }).prompt;
  }

  stop() {
    return this.program.stop();
  }
}
