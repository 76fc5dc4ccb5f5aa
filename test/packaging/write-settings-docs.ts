import 'reflect-metadata';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, settingsDocs } from './settings-docs';

for (const [path, text] of Object.entries(settingsDocs())) writeFileSync(join(ROOT, path), text);
