import { readEnvFile } from './env-file';
import { DECLARED, type Settings, StartError, type Variables, parseSettings } from './settings';

/** Settings that a program gives, by their variable names. One that is undefined is left to the environment. */
export type SettingValues = Readonly<Record<string, string | number | boolean | undefined>>;

/** Reads `given`, then the environment, then `.env`. @throws StartError listing every bad value. */
export function readSettings(given: SettingValues = {}): Settings {
  // Into the environment, where the file in MCP_CONFIG can also name them. An empty variable counts as unset.
  for (const [name, value] of Object.entries(readEnvFile('.env'))) {
    if (!process.env[name]?.trim()) process.env[name] = value;
  }
  return parseSettings(overlay(process.env, given));
}

/** In another application, `.env`, the address and the environment's database are that application's. */
export function readEmbeddedSettings(given: SettingValues = {}): Settings {
  const { HOST, PORT, DATABASE_URL, ...env } = process.env;
  const settings = parseSettings(overlay(env, given));
  Object.assign(settings.server, { embedded: true });
  return settings;
}

function overlay(env: Variables, given: SettingValues): Variables {
  const variables = { ...env };
  const problems: string[] = [];
  for (const [name, value] of Object.entries(given)) {
    const names = DECLARED.get(name)?.names;
    if (!names) problems.push(`settings: ${JSON.stringify(name)} is not a setting`);
    else if (['string', 'number', 'boolean'].includes(typeof value)) {
      for (const alias of names) variables[alias] = undefined;
      variables[name] = String(value);
    } else if (value !== undefined)
      problems.push(`settings: ${name} must be a string, a number or a boolean`);
  }
  if (problems.length > 0) throw new StartError(problems);
  return variables;
}
