import type { INestApplication } from '@nestjs/common';
import { ApplicationConfig } from '@nestjs/core';
import { Settings } from '../../config/settings';
import { OPENAI_URL } from '../../config/settings/model';
import { ChatModel } from '../llm/chat-model';
import { SkillsRegistry } from '../skills/skills-registry';
import { locationOf } from '../store/database';

/** What a listening server is connected to, with no secret. */
export async function startSummary(app: INestApplication): Promise<Record<string, string>> {
  const { server, model, broker, keys } = app.get(Settings);
  const names = [...new Set([model.name, model.responseName ?? model.name])].join(' and ');
  const keyed = [keys.client, keys.admin, keys.reflex, keys.edgeSecret].some(Boolean);
  return {
    url: (await app.getUrl()) + app.get(ApplicationConfig).getGlobalPrefix(),
    model: app.get(ChatModel).configured
      ? `${names} at ${placeOf(model.baseUrl ?? OPENAI_URL)}`
      : 'none, so only lists, reminders, memory, weather and time. Set OPENAI_API_KEY or OPENAI_BASE_URL',
    database: locationOf(server.databaseUrl),
    broker: broker.address ? placeOf(broker.address) : 'off',
    skills: skillsOf(app.get(SkillsRegistry)),
    keys: keyed ? 'required' : 'none, which serves only this machine, and only with HOST on loopback',
  };
}

/** A URL can hold a secret before its host or in its query. */
function placeOf(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** By prefix, since one MCP server can bring dozens. */
function skillsOf(registry: SkillsRegistry): string {
  const counts = new Map<string, number>();
  for (const { id, source } of registry.list()) {
    const [prefix = id] = id.split('.');
    if (source !== 'internal') counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
  }
  return [...counts].map(([prefix, count]) => `${prefix} (${count})`).join(', ');
}
