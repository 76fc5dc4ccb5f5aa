import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join, posix } from 'node:path';

export interface Image {
  /** Stands in for the image's file system. */
  readonly root: string;
  workdir: string;
  env: Record<string, string>;
  user?: string;
  volume?: string;
  command: string[];
  healthCheck: string[];
}

/**
 * Carries out a Dockerfile's steps with no engine: each stage is a folder, and this machine is its base image.
 * So it says nothing of the base images, or of users and owners. An instruction that it does not know is an error.
 */
export function runDockerfile(context: string, folder: string): Image {
  const stages = new Map<string, Image>();
  let image: Image | undefined;
  for (const line of linesOf(join(context, 'Dockerfile'))) {
    console.log(`  ${line}`);
    const [instruction = '', ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    if (instruction === 'FROM') {
      image = {
        root: join(folder, `stage-${stages.size}`),
        workdir: '/',
        env: {},
        command: [],
        healthCheck: [],
      };
      stages.set(words[2] ?? String(stages.size), image);
    }
    if (!image) throw new Error('A Dockerfile begins with FROM');
    switch (instruction) {
      case 'FROM':
      case 'EXPOSE':
        break;
      case 'WORKDIR':
        mkdirSync(join(image.root, (image.workdir = posix.resolve(image.workdir, rest))), {
          recursive: true,
        });
        break;
      case 'ENV':
        Object.assign(image.env, Object.fromEntries(words.map((pair) => pair.split('=', 2))));
        break;
      case 'COPY':
        copy(words, context, stages, image);
        break;
      case 'RUN':
        execSync(rest, {
          cwd: join(image.root, image.workdir),
          env: { ...process.env, ...image.env },
          stdio: 'inherit',
        });
        break;
      case 'USER':
        image.user = rest;
        break;
      case 'VOLUME':
        image.volume = rest;
        break;
      case 'HEALTHCHECK':
        image.healthCheck = JSON.parse(rest.slice(rest.indexOf('['))) as string[];
        break;
      case 'CMD':
        image.command = JSON.parse(rest) as string[];
        break;
      default:
        throw new Error(`This script cannot carry out ${instruction}`);
    }
  }
  if (!image) throw new Error('The Dockerfile is empty');
  return image;
}

function copy(words: string[], context: string, stages: Map<string, Image>, { root, workdir }: Image) {
  const stage = words.find((word) => word.startsWith('--from='))?.slice('--from='.length);
  const sources = words.filter((word) => !word.startsWith('--'));
  const target = sources.pop()!;
  const admitted = linesOf(join(context, '.dockerignore'));
  for (const source of sources) {
    if (!stage && !admitted.includes(`!${source}`)) throw new Error(`.dockerignore leaves out ${source}`);
    const to = posix.resolve(workdir, target, target.endsWith('/') ? basename(source) : '');
    const from = join(stage ? stages.get(stage)!.root : context, source);
    cpSync(from, join(root, to), { recursive: true, verbatimSymlinks: true });
  }
}

function linesOf(path: string) {
  const lines = readFileSync(path, 'utf8').replace(/\\\n/g, ' ').split('\n');
  return lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
}
