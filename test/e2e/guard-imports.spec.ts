import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

const PROJECT = join(__dirname, '../..');

// dependency-cruiser is an ES module, which Jest cannot load.
const CRUISE = `
  import { cruise } from 'dependency-cruiser';
  import rules from './.dependency-cruiser.cjs';
  const [root, folder] = process.argv.slice(1);
  process.chdir(root);
  const { enhancedResolveOptions, ...options } = rules.options;
  const { output } = await cruise([folder], { ...options, ruleSet: rules, validate: true }, enhancedResolveOptions);
  console.log(JSON.stringify(output.summary));
`;

interface Summary {
  totalCruised: number;
  violations: { from: string; to: string; rule: { name: string; severity: string } }[];
}

async function cruise(root: string, folder: string) {
  const args = ['--input-type=module', '-e', CRUISE, root, folder];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: PROJECT })).stdout) as Summary;
}

it('finds no import path from the reflex lane to anything that acts', async () => {
  const { totalCruised, violations } = await cruise(PROJECT, 'src/reflex');
  expect(totalCruised).toBeGreaterThan(10);
  expect(violations).toEqual([]);
});

it('catches a planted one, direct or roundabout, and a second door to the deliberative lane', async () => {
  const actors = ['authority', 'skills', 'llm', 'store', 'broker'];
  const files = {
    ...Object.fromEntries(actors.map((name) => [`src/${name}/act.ts`, 'export {};'])),
    'src/reflex/direct.ts': actors.map((name) => `import '../${name}/act';`).join('\n'),
    'src/reflex/reflex.module.ts': `import '../../config/middle';`,
    'config/middle.ts': `import '../src/skills/act';`,
    'src/authority/deliberate.ts': 'export {};',
    'src/authority/lane-context.ts': 'export {};',
    'src/edge/door.ts': `import '../authority/deliberate'; import '../authority/lane-context';`,
  };
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'twospeed-')));
  try {
    for (const [path, source] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), source);
    }
    const { violations } = await cruise(root, 'src');
    expect(violations.map(({ from, to, rule }) => `${rule.severity} ${rule.name}: ${from} ${to}`)).toEqual(
      expect.arrayContaining([
        ...actors.map((name) => `error reflex-has-no-way-to-act: src/reflex/direct.ts src/${name}/act.ts`),
        'error reflex-has-no-way-to-act: src/reflex/reflex.module.ts src/skills/act.ts',
        'error only-the-turn-runner-deliberates: src/edge/door.ts src/authority/deliberate.ts',
        'error only-authority-sees-the-lane: src/edge/door.ts src/authority/lane-context.ts',
      ]),
    );
  } finally {
    rmSync(root, { recursive: true });
  }
});
