import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from './database';

const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('releases its lock when a SQLite file cannot be opened, so that a second try can succeed', async () => {
  const path = join(folder, 'twospeed.db');
  writeFileSync(path, 'These are notes, and no database.');
  await expect(openDatabase(`sqlite:${path}`)).rejects.toThrow('not a database');

  rmSync(path);
  await (await openDatabase(`sqlite:${path}`)).destroy();
});
