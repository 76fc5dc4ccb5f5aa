import { declarationsOf } from '../setting';
import { AgentSettings } from './agent';
import { BrokerSettings } from './broker';
import { EdgeSettings } from './edge';
import { KeySettings } from './keys';
import { ModelSettings } from './model';
import { ProfileSettings } from './profiles';
import { ReflexSettings } from './reflex';
import { ReplySettings } from './reply';
import { ServerSettings } from './server';
import { SkillSettings } from './skills';
import { TelegramSettings } from './telegram';
import { TurnSettings } from './turn';
import { WebhookSettings } from './webhooks';

/** Every setting, by section. Each section's class is also its injection token. */
export class Settings {
  readonly server = new ServerSettings();
  readonly keys = new KeySettings();
  readonly model = new ModelSettings();
  readonly agent = new AgentSettings();
  readonly profiles = new ProfileSettings();
  readonly skills = new SkillSettings();
  readonly reflex = new ReflexSettings();
  readonly turn = new TurnSettings();
  readonly reply = new ReplySettings();
  readonly telegram = new TelegramSettings();
  readonly webhooks = new WebhookSettings();
  readonly edge = new EdgeSettings();
  readonly broker = new BrokerSettings();
}

export const SECTION_TITLES: Record<keyof Settings, string> = {
  server: 'Server',
  keys: 'Keys',
  model: 'Model',
  agent: 'The agent',
  profiles: 'Profiles',
  skills: 'Skills and policy',
  reflex: 'Reflex lane',
  turn: 'Turns',
  reply: 'Bubbles',
  telegram: 'Telegram',
  webhooks: 'Webhooks',
  edge: 'Edge agents',
  broker: 'RabbitMQ and VALAWAI',
};

export type Section = Readonly<Record<string, unknown>>;
export type Variables = Readonly<Record<string, string | undefined>>;

export function sectionsOf(settings: Settings): [name: string, section: Section][] {
  return Object.entries(settings) as [string, Section][];
}

/** Every setting by each of its names, with its section and its default. */
export const DECLARED = new Map(
  sectionsOf(new Settings()).flatMap(([key, defaults]) =>
    declarationsOf(defaults).flatMap((declared) =>
      declared.names.map((name) => [name, { ...declared, key: key as keyof Settings, defaults }] as const),
    ),
  ),
);

/** Something that the operator must fix before the server can start. Shown with no stack trace. */
export class StartError extends Error {
  constructor(readonly problems: readonly string[]) {
    super(['twospeed cannot start:', ...problems.map((problem) => `  - ${problem}`)].join('\n'));
  }
}

/** @throws StartError listing every bad value. */
export function parseSettings(env: Variables): Settings {
  const settings = new Settings();
  const problems = sectionsOf(settings).flatMap(([, section]) => fill(section, env));
  if (problems.length > 0) throw new StartError(problems);
  return settings;
}

function fill(section: Section, env: Variables): string[] {
  return declarationsOf(section).flatMap(({ property, names, kind }) => {
    const name = names.find((candidate) => env[candidate]?.trim());
    const text = name && env[name]?.trim();
    if (!text) return [];
    const value = kind.parse(text);
    Object.assign(section, { [property]: value });
    if (value === undefined || kind.valid(value)) return [];
    const given = kind.secret ? '' : `, not ${JSON.stringify(text)}`;
    return `${name} must be ${kind.allowed}${given}`;
  });
}
