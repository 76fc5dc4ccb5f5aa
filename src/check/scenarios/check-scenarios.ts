import { ProfileSettings } from '../../../config/settings/profiles';
import { SkillSettings } from '../../../config/settings/skills';
import { ChatModel, type Tokens } from '../../llm/chat-model';
import { addTokens } from '../../llm/tokens';
import type { Runtime } from '../../runtime/runtime.module';
import { shorten } from '../../runtime/shorten';
import { SkillsRegistry } from '../../skills/skills-registry';
import { type Printer, counted, figure, seconds } from '../printer';
import { openSandbox } from '../sandbox';
import { Player, type TurnFailure } from './player';
import { SHIPPED_SCENARIOS, readScenarios } from './read-scenarios';
import type { Scenario } from './scenario';
import { transcript } from './transcript';
import { FileProblem } from './yaml-value';

/** After this many scenarios in a row whose model calls all failed, the rest would only fail in the same way. */
const MAX_UNANSWERED_IN_A_ROW = 3;
const MAX_FAULT_CHARS = 1000;

/** `twospeed check --scenarios`. @returns whether every scenario passed. */
export async function checkScenarios(
  runtime: Runtime,
  printer: Printer,
  path = SHIPPED_SCENARIOS,
): Promise<boolean> {
  // The file says which skills there are and how they are gated, so that it means the same in every deployment.
  const settings = Object.assign({}, runtime.settings, {
    skills: new SkillSettings(),
    profiles: new ProfileSettings(),
  });
  const sandbox = await openSandbox({ ...runtime, settings });
  try {
    const file = readScenarios(path, sandbox.get(SkillsRegistry).list());
    if (!sandbox.get(ChatModel).configured) {
      printer.result(
        'FAIL',
        'There is no model to play the scenarios to. Set OPENAI_API_KEY or OPENAI_BASE_URL.',
      );
      return false;
    }
    const models = new Set([settings.model.name, settings.model.responseName ?? settings.model.name]);
    printer.line(
      `Playing ${counted(file.scenarios.length, 'scenario')} from ${path} to ${[...models].join(' and ')}.`,
    );
    printer.line();
    return await playAll(new Player(sandbox, file), file.scenarios, runtime, printer);
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    printer.result('FAIL', `${path}${error.line ? `, line ${error.line}` : ''}: ${error.message}.`);
    return false;
  } finally {
    await sandbox.close();
  }
}

async function playAll(
  player: Player,
  scenarios: readonly Scenario[],
  { clock }: Runtime,
  printer: Printer,
): Promise<boolean> {
  const start = clock.now();
  const total: Tokens = {};
  const failed: string[] = [];
  let [played, unanswered] = [0, 0];
  for (const scenario of scenarios) {
    if (unanswered === MAX_UNANSWERED_IN_A_ROW) break;
    const title = `${String(++played).padStart(String(scenarios.length).length)}/${scenarios.length}  ${scenario.name}`;
    printer.progress(title);
    const since = clock.now();
    const { tokens, failure } = await player.play(scenario);
    addTokens(total, tokens);
    const used =
      tokens.input === undefined ? '' : `, ${counted(tokens.input + (tokens.output ?? 0), 'token')}`;
    printer.result(failure ? 'FAIL' : 'ok', `${title} (${seconds(clock.now() - since)}${used})`);
    if (failure) {
      failed.push(scenario.name);
      explain(failure, printer);
    }
    const results = failure?.exchanges.map(({ result }) => result.kind) ?? [];
    unanswered = results.length > 0 && !results.includes('completed') ? unanswered + 1 : 0;
  }

  printer.line();
  for (const name of failed) printer.line(`Failed: ${name}`);
  if (played < scenarios.length)
    printer.line(
      `${scenarios.length - played} not played, because the model is not answering. Run twospeed check.`,
    );
  printer.line(
    `${played - failed.length} of ${scenarios.length} passed in ${seconds(clock.now() - start)}. ${describeTokens(total)}`,
  );
  return failed.length === 0;
}

function explain({ turn, faults, exchanges }: TurnFailure, printer: Printer): void {
  printer.detail(
    `Line ${turn.line}: ${turn.say.map((text) => JSON.stringify(shorten(text, MAX_FAULT_CHARS))).join(', then ')}`,
  );
  for (const fault of faults) printer.detail(`- ${shorten(fault, MAX_FAULT_CHARS)}`);
  for (const line of transcript(exchanges)) printer.detail(line);
  printer.line();
}

function describeTokens({ input, cachedInput, output = 0 }: Tokens): string {
  if (input === undefined) return 'The server reported no token counts.';
  const cached = cachedInput === undefined ? '' : ` (${figure(cachedInput)} cached)`;
  return `Tokens: ${figure(input)} in${cached}, ${figure(output)} out.`;
}
