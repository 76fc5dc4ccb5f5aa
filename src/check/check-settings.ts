import type { INestApplicationContext } from '@nestjs/common';
import { StartError } from '../../config/settings';
import type { Profile } from '../agent/profile';
import { Profiles } from '../agent/profiles';
import { ChatModel, hasModel } from '../llm/chat-model';
import type { Runtime } from '../runtime/runtime.module';
import { McpModule } from '../skills/mcp/mcp.module';
import type { Printer } from './printer';
import { probeBroker } from './probes/broker';
import { probeContext } from './probes/context';
import { probeDatabase } from './probes/database';
import { type Finding, fail, off, skip } from './probes/finding';
import { type Warning, probeMcp } from './probes/mcp';
import { ModelProbe } from './probes/model';
import { probeTelegram } from './probes/telegram';
import { probeWebhooks } from './probes/webhooks';
import { openSandbox } from './sandbox';

const PART_WIDTH = 14;
const NO_MODEL = off(
  'The local planner serves the built-in skills. For a model, set OPENAI_API_KEY or OPENAI_BASE_URL.',
);

type Report = (part: string, probe: () => Finding | Promise<Finding>) => Promise<Finding>;

/** `twospeed check`. @param warnings is filled by `runtime.log` during the check. @returns whether no part failed. */
export async function checkSettings(
  runtime: Runtime,
  printer: Printer,
  warnings: readonly Warning[],
): Promise<boolean> {
  const { settings, clock } = runtime;
  const findings: Finding[] = [];
  const report: Report = async (part, probe) => {
    printer.progress(part);
    const finding = await probe();
    findings.push(finding);
    printer.result(finding.mark, part.padEnd(PART_WIDTH) + finding.text);
    return finding;
  };

  // MCP is tried first, because its tools count towards the context.
  printer.progress('starting');
  const { sandbox, badConfig } = await openWithMcp(runtime);
  try {
    const mcp = badConfig ?? (await probeMcp(sandbox, warnings));
    for (const profile of sandbox.get(Profiles).all) {
      if (profile.name === undefined || profile.settings.model !== settings.model)
        await checkModel(sandbox, profile, report);
    }
    await report('database', () => probeDatabase(settings.server.databaseUrl));
    await report('broker', () => probeBroker(settings.broker, clock));
    await report('MCP', () => mcp);
    const { url, secret } = settings.webhooks;
    if (url) await report('webhooks', () => probeWebhooks(url, secret, clock));
    if (settings.telegram.token) await report('Telegram', () => probeTelegram(settings.telegram, clock));
  } finally {
    await sandbox.close();
  }
  return findings.every(({ mark }) => mark !== 'FAIL');
}

async function checkModel(sandbox: INestApplicationContext, profile: Profile, report: Report): Promise<void> {
  const line: Report = (part, probe) =>
    report(part, async () => {
      const { mark, text } = await probe();
      return { mark, text: profile.name === undefined ? text : `Profile ${profile.name}: ${text}` };
    });
  const model = new ModelProbe(sandbox, profile);
  const configured = hasModel(sandbox.get(ChatModel), profile);
  const { mark } = await line('model', () => (configured ? model.answers() : NO_MODEL));
  const untried = configured
    ? skip('Not tried, because the model did not answer.')
    : off('There is no model.');
  await line('tool calls', () => (mark === 'ok' ? model.toolCalls() : untried));
  await line('context', () => (mark === 'ok' ? probeContext(sandbox, profile) : untried));
  await line('prompt cache', () => (mark === 'ok' ? model.promptCache() : untried));
}

/** A bad `MCP_CONFIG` would stop the server. Here it fails one line, and the rest is still tried. */
async function openWithMcp(
  runtime: Runtime,
): Promise<{ sandbox: INestApplicationContext; badConfig?: Finding }> {
  try {
    return { sandbox: await openSandbox(runtime, [McpModule]) };
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    return { sandbox: await openSandbox(runtime), badConfig: fail(`${error.problems.join('. ')}.`) };
  }
}
