import { join } from 'node:path';
import { type Declaration, declarationsOf } from '../../config/setting';
import { SECTION_TITLES, Settings, sectionsOf } from '../../config/settings';

export const ROOT = join(__dirname, '../..');
const COMMENT_CHARS = 108;

const INTRODUCTION = `<!-- Made from config/settings by \`npm run docs:settings\`. -->

# Configuration

Every setting is optional. Set them in the environment, or in a \`.env\` file in the working directory:

\`\`\`sh
OPENAI_BASE_URL=http://127.0.0.1:11434/v1 # a comment needs a space before it
SKILLS_CONFIRM=shop.*,files.write_file
VALUES="- No screens at dinner
- Say so when you don't know"
\`\`\`

Settings are read once, at start. The environment overrides the file, and an empty value means unset. A bad value or
line stops the start. \`GET /v1/config\` shows the values in force.

The file may be UTF-8, or UTF-16 with a byte-order mark. A line may start with \`export\`, and a value of several lines
needs quotes. In double quotes, \`\\n\` and \`\\"\` are escapes, except in a Windows path. \`$NAME\` is not expanded.

Each setting below is shown with its default, if it has one, and with † if a [profile](profiles.md) may override it.
Lists are comma-separated, and \`*\` is a wildcard in skill ids. Names that end in \`_MS\` take milliseconds, and
booleans also take 1/0, yes/no or on/off. [.env.example](../.env.example) gives each setting's exact format.
`;

function sections() {
  return sectionsOf(new Settings()).map(([name, section]) => ({
    title: SECTION_TITLES[name as keyof Settings],
    settings: declarationsOf(section).map((declared) => ({
      ...declared,
      initial: [section[declared.property] ?? []].flat().map(String).join(','),
    })),
  }));
}

function meaningOf({ names: [, ...others], doc }: Declaration) {
  return [doc, ...others.map((name) => `Also read as \`${name}\`.`)].join(' ');
}

/** Empty for plain text and milliseconds, which need no explanation. */
function formatOf({ kind: { allowed } }: Declaration) {
  return /^text$|^a whole number from [01] to 2147483647$/.test(allowed) ? '' : allowed;
}

/** A setting's choices or numeric range. Longer formats are only in `.env.example`. */
function rangeOf(setting: Declaration) {
  const [, choices, least, most] = /^one of (.+)|number from (\d+) to (\d+)$/.exec(formatOf(setting)) ?? [];
  if (choices) return ` (${choices})`;
  return least ? ` (${least} to ${most ?? ''})` : '';
}

function manualPage() {
  const lists = sections().map(({ title, settings }) => {
    const items = settings.map((setting) => {
      const variable = `\`${setting.names[0]}${setting.initial && `=${setting.initial}`}\``;
      return `- ${variable}${setting.perProfile ? '†' : ''}${rangeOf(setting)}: ${meaningOf(setting)}\n`;
    });
    return `## ${title}\n\n${items.join('')}`;
  });
  return [INTRODUCTION, ...lists].join('\n');
}

function exampleFile() {
  const comment = (text: string) =>
    text.replaceAll('`', '').replace(new RegExp(`(.{1,${COMMENT_CHARS}})(?: |$)`, 'g'), '# $1\n');
  const blocks = sections().flatMap(({ title, settings }) => [
    `### ${title}\n`,
    ...settings.map((setting) => {
      const value = /[\s#]/.test(setting.initial) ? `"${setting.initial}"` : setting.initial;
      const format = formatOf(setting);
      return `${comment(meaningOf(setting) + (format && ` Takes ${format}.`))}#${setting.names[0]}=${value}\n`;
    }),
  ]);
  const head =
    'Copy this to .env and uncomment what you change. Each value shown is the default. See docs/configuration.md.';
  return [`# ${head}\n# Made from config/settings by: npm run docs:settings\n`, ...blocks].join('\n');
}

/** What each generated file should hold, by its path from the root. */
export function settingsDocs(): Record<string, string> {
  return { 'docs/configuration.md': manualPage(), '.env.example': exampleFile() };
}
