import { join } from 'node:path';
import { type Declaration, declarationsOf } from '../../config/setting';
import { SECTION_TITLES, Settings, sectionsOf } from '../../config/settings';

export const ROOT = join(__dirname, '../..');
const COMMENT_CHARS = 108;

const INTRODUCTION = `<!-- Made from config/settings by \`npm run docs:settings\`. Edit those, not this. -->

# Configuration

Nothing has to be set. Settings are read once, at start, from the environment and from a \`.env\` file in the working
directory; [.env.example](../.env.example) is one to copy. The environment wins, and an empty value means unset.
Bad values stop the start, all listed with what is allowed. \`GET /v1/config\` shows what is in force.

\`\`\`sh
OPENAI_BASE_URL=http://127.0.0.1:11434/v1   # a comment needs a space before it
export AGENT_NAME='Mo'
VALUES="- No screens at dinner
- Say so when you don't know"
\`\`\`

The file can be UTF-8 or UTF-16 with a byte-order mark, with any line endings. A value of several lines needs quotes.
Within double quotes, \`\\n\` is a new line and \`\\"\` a quote, except in a Windows path. \`$NAME\` is not expanded. A line
that cannot be read stops the start, with its number.

Names that end in \`_MS\` take milliseconds. Booleans are true/false, 1/0, yes/no or on/off, in any case.
A [profile](profiles.md) may override the settings marked †.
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

/** Left out where the introduction, or common sense, says it. */
function allowedOf({ kind: { allowed } }: Declaration) {
  return /^text$|^true or false|^a whole number from [01] to 2147483647$/.test(allowed) ? '' : allowed;
}

function manualPage() {
  const cell = (text: string) => text.replace(/[|*]/g, '\\$&');
  const tables = sections().map(({ title, settings }) => {
    const rows = settings.map((setting) => {
      const allowed = allowedOf(setting);
      const meaning = meaningOf(setting).replaceAll('|', '\\|') + (allowed && ` _Takes ${cell(allowed)}._`);
      return `| \`${setting.names[0]}\`${setting.perProfile ? ' †' : ''} | ${setting.initial && `\`${setting.initial}\``} | ${meaning} |`;
    });
    // Aligned columns would make every line as long as the longest.
    const head = '<!-- prettier-ignore -->\n| Variable | Default | Meaning |\n| --- | --- | --- |';
    return `## ${title}\n\n${head}\n${rows.join('\n')}\n`;
  });
  return [INTRODUCTION, ...tables].join('\n');
}

function exampleFile() {
  const comment = (text: string) =>
    text.replaceAll('`', '').replace(new RegExp(`(.{1,${COMMENT_CHARS}})(?: |$)`, 'g'), '# $1\n');
  const blocks = sections().flatMap(({ title, settings }) => [
    `### ${title}\n`,
    ...settings.map((setting) => {
      const value = /[\s#]/.test(setting.initial) ? `"${setting.initial}"` : setting.initial;
      return `${comment(meaningOf(setting))}#${setting.names[0]}=${value}\n`;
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
