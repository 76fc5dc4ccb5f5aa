// npm runs this after an install, which is how a package from a git URL gets built, and again before a start.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';

/** Written last, and only by a build that succeeded. */
const BUILT = 'dist/main.js';
const FOLDERS = ['src', 'config'];
const FILES = ['package.json', 'nest-cli.json', 'tsconfig.json', 'tsconfig.build.json'];

function isFresh() {
  if (!existsSync(BUILT)) return false;
  const builtAt = statSync(BUILT).mtimeMs;
  // Folders count too: that is how a deleted file shows.
  const inside = FOLDERS.flatMap((top) =>
    readdirSync(top, { recursive: true }).map((name) => join(top, name)),
  );
  return [...FILES, ...FOLDERS, ...inside].every((path) => statSync(path).mtimeMs <= builtAt);
}

// An installed package has no source, and an install with --omit=dev has no compiler.
const canBuild = existsSync('src') && existsSync('node_modules/@nestjs/cli');

if (canBuild && !isFresh()) {
  process.exitCode = spawnSync('npm run --silent build', { shell: true, stdio: 'inherit' }).status ?? 1;
} else if (!existsSync(BUILT) && process.env.npm_lifecycle_event !== 'prepare') {
  process.stderr.write(
    'twospeed is not built, and its build tools are not installed. Run: npm ci --include=dev\n',
  );
  process.exitCode = 1;
}
