import { ConfigModule, ConfigService } from '@nestjs/config';
import { NestFactory } from '@nestjs/core';
import { readEnvFile } from './env-file';
import { type Settings, parseSettings } from './settings';

/**
 * Reads the environment and `.env`. It runs ahead of the application, whose HTTP adapter, logger and
 * transports are chosen by the settings.
 */
export async function readSettings(): Promise<Settings> {
  // Into the environment, where the file in MCP_CONFIG can also name them. An empty variable counts as unset.
  for (const [name, value] of Object.entries(readEnvFile('.env'))) {
    if (!process.env[name]?.trim()) process.env[name] = value;
  }
  const module = await ConfigModule.forRoot({
    ignoreEnvFile: true,
    validate: (env: Record<string, string | undefined>) => ({ settings: parseSettings(env) }),
  });
  const context = await NestFactory.createApplicationContext(module, { logger: false });
  return context.get(ConfigService).getOrThrow<Settings>('settings');
}
