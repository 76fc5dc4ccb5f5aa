import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readEnvFile } from '../../config/env-file';
import { declarationsOf } from '../../config/setting';
import { Settings, parseSettings, sectionsOf } from '../../config/settings';
import { ROOT, settingsDocs } from './settings-docs';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\r\n', '\n');

it.each(Object.entries(settingsDocs()).map(([path, text]) => ({ path, text })))(
  '$path is what `npm run docs:settings` writes',
  ({ path, text }) => expect(read(path)).toBe(text),
);

it('.env.example sets nothing as it is, and every setting to its default once uncommented', () => {
  expect(readEnvFile(join(ROOT, '.env.example'))).toEqual({});

  const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  writeFileSync(join(folder, '.env'), read('.env.example').replace(/^#(?=[A-Z])/gm, ''));
  const variables = readEnvFile(join(folder, '.env'));
  rmSync(folder, { recursive: true });
  const names = sectionsOf(new Settings()).flatMap(([, section]) =>
    declarationsOf(section).map(({ names }) => names[0]),
  );
  expect(Object.keys(variables)).toEqual(names);
  expect(parseSettings(variables)).toEqual(new Settings());
});
