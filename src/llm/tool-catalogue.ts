import type { Log } from '../runtime/log';
import type { ToolSpec } from './chat-model';
import type { JsonObject } from './json';
import { sum, tokensIn } from './tokens';
import { rankTools } from './tool-relevance';
import { briefSchema, firstSentence, leanSchema, mendedSchema, plainSchema } from './tool-schema';

/** OpenAI refuses a request with more. */
const MAX_TOOLS_PER_REQUEST = 128;
const TOOL_FRAME_TOKENS = 20;

/** A tool as a model is shown it. */
export interface OfferedTool extends ToolSpec {
  readonly original: ToolSpec;
  readonly tokens: number;
}

interface Forms {
  readonly full: OfferedTool;
  readonly brief: OfferedTool;
}

const PING = formsFor(
  { id: 'ping', description: 'Does nothing.', parameters: {} },
  { type: 'object', properties: {} },
).full;

/** Sends a trivial request with these tools, and says whether the server took it, if it can tell. */
export type ToolTrial = (tools: readonly OfferedTool[]) => Promise<boolean | undefined>;

/** The forms in which one model is offered each tool. A tool that changes is another object, and starts afresh. */
export class ToolCatalogue {
  /** Tools whose schemas the server refuses. */
  readonly leftOut = new Set<string>();
  private maxTools = MAX_TOOLS_PER_REQUEST;
  /** Null for a tool that the server takes in no form. */
  private readonly forms = new WeakMap<ToolSpec, Forms | null>();
  private readonly accepted = new WeakSet<ToolSpec>();
  private saidCrowded = false;

  constructor(private readonly log: Log) {}

  /**
   * All of them if they fit; else with shorter descriptions; else those most relevant to `request`, which is
   * texts with the most telling last. They keep their order, so that the prompt cache holds while the choice does.
   */
  offer(tools: readonly ToolSpec[], maxTokens: number, request: () => readonly string[]): OfferedTool[] {
    const all = tools.flatMap((tool) => this.formsOf(tool) ?? []);
    const fits = (list: readonly OfferedTool[]): boolean =>
      sum(list.map(({ tokens }) => tokens)) <= maxTokens;
    const chosen = new Set<Forms>();
    let room = maxTokens;
    const fitAll = all.length <= this.maxTools && fits(all.map(({ brief }) => brief));
    for (const forms of fitAll ? all : rankTools(all, ({ full }) => full, request())) {
      if (chosen.size === this.maxTools || (forms.brief.tokens > room && chosen.size > 0)) continue;
      chosen.add(forms);
      room -= forms.brief.tokens;
    }
    if (chosen.size < all.length && !this.saidCrowded) {
      this.saidCrowded = true;
      this.log.warn(
        { tools: all.length, offered: chosen.size },
        'Not all tools fit one request, so each gets the most relevant. Trim them with SKILLS_DENY, or check MODEL_CONTEXT_TOKENS',
      );
    }
    const kept = all.filter((forms) => chosen.has(forms));
    const full = kept.map((forms) => forms.full);
    return fits(full) ? full : kept.map(({ brief }) => brief);
  }

  markAccepted(tools: readonly OfferedTool[]): void {
    for (const { original } of tools) this.accepted.add(original);
  }

  /** Bisects to find the tools that make the server refuse a request, and simplifies their schemas or leaves them out. */
  async screen(sent: readonly OfferedTool[], takes: ToolTrial): Promise<void> {
    if (sent.every(({ original }) => this.accepted.has(original))) return;
    if ((await takes(sent)) !== false) return;
    // A server that refuses everything must not cost us every tool.
    if (!(await takes([PING]))) return;

    const search = async (refused: readonly OfferedTool[]): Promise<void> => {
      const [first] = refused;
      if (first && refused.length === 1) return this.mend(first, takes);
      const middle = Math.ceil(refused.length / 2);
      let taken = 0;
      for (const half of [refused.slice(0, middle), refused.slice(middle)]) {
        const verdict = await takes(half);
        if (verdict === false) await search(half);
        if (verdict) taken++;
      }
      // Each half is fine alone, so it is their number, unless the trouble has passed.
      if (taken === 2 && (await takes(refused)) === false) this.maxTools = Math.min(this.maxTools, middle);
    };
    await search(sent);
  }

  private async mend(refused: OfferedTool, takes: ToolTrial): Promise<void> {
    const tool = refused.original;
    const plain = formsFor(tool, plainSchema(tool.parameters));
    const taken = await takes([plain.full]);
    // A failing server refuses good tools too. So confirm: the original is still refused, or a trivial tool is taken.
    if (taken === undefined || (await takes(taken ? [refused] : [PING])) !== !taken) return;
    if (this.forms.get(tool) === null) return;
    this.forms.set(tool, taken ? plain : null);
    if (!taken) this.leftOut.add(tool.id);
    const remedy = taken ? 'is offered with a plainer one' : 'is left out';
    this.log.warn({ tool: tool.id }, `The model server refuses a tool's schema, so the tool ${remedy}`);
  }

  private formsOf(tool: ToolSpec): Forms | null {
    const known = this.forms.get(tool);
    if (known !== undefined) return known;
    const schema = mendedSchema(tool.parameters);
    if (JSON.stringify(schema) !== JSON.stringify(tool.parameters))
      this.log.info(
        { tool: tool.id },
        "A tool's schema is shown to the model without what some servers refuse",
      );
    const forms = formsFor(tool, schema);
    this.forms.set(tool, forms);
    this.leftOut.delete(tool.id);
    return forms;
  }
}

function formsFor(original: ToolSpec, schema: JsonObject): Forms {
  const form = (description: string, parameters: JsonObject): OfferedTool => {
    const tokens = tokensIn(original.id + description + JSON.stringify(parameters)) + TOOL_FRAME_TOKENS;
    return { id: original.id, description, parameters, original, tokens };
  };
  return {
    full: form(original.description, leanSchema(schema)),
    brief: form(firstSentence(original.description), briefSchema(leanSchema(schema))),
  };
}
