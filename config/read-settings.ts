import { ConfigModule, ConfigService } from '@nestjs/config';
import { NestFactory } from '@nestjs/core';
import { type Settings, parseSettings } from './settings';

/**
 * Reads the environment and `.env`. It runs ahead of the application, whose HTTP adapter, logger and
 * transports are chosen by the settings.
 */
export async function readSettings(): Promise<Settings> {
  const module = await ConfigModule.forRoot({
    validate: (env: Record<string, string | undefined>) => ({ settings: parseSettings(env) }),
  });
  const context = await NestFactory.createApplicationContext(module, { logger: false });
  return context.get(ConfigService).getOrThrow<Settings>('settings');
}
