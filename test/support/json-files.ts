import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @returns what writes JSON to a new file, which lasts as long as the suite, and gives its path. */
export function useJsonFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'twospeed-json-'));
  let count = 0;
  afterAll(() => rmSync(folder, { recursive: true }));
  return (content: object) => {
    const path = join(folder, `${++count}.json`);
    writeFileSync(path, JSON.stringify(content));
    return path;
  };
}
