import { readEnvFile } from './env-file';
import { type Settings, parseSettings } from './settings';

/** Reads the environment and `.env`. @throws StartError listing every bad value. */
export function readSettings(): Settings {
  // Into the environment, where the file in MCP_CONFIG can also name them. An empty variable counts as unset.
  for (const [name, value] of Object.entries(readEnvFile('.env'))) {
    if (!process.env[name]?.trim()) process.env[name] = value;
  }
  return parseSettings(process.env);
}
