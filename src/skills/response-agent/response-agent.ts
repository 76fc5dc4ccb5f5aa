import { Injectable } from '@nestjs/common';
import { RESPONSE_PROMPT, SILENCE_MARKER, SILENCE_RULE } from '../../../config/prompts';
import { AgentSettings } from '../../../config/settings/agent';
import { type ChatMessage, ChatModel } from '../../llm/chat-model';
import { Log } from '../../runtime/log';
import type { Summary } from '../skill';
import { SkillsRegistry } from '../skills-registry';
import { type Situation, briefing, quoted } from './briefing';
import { MarkerFilter } from './marker-filter';

export interface ResponseRequest {
  readonly situation: Situation;
  /** Messages and bubbles only: no skill result comes in by this way. */
  readonly dialogue: readonly ChatMessage[];
  /** All of this turn's. Those of hidden skills go no further. */
  readonly summaries: readonly Summary[];
  readonly reflexSaid: readonly string[];
}

const DONE = 'Done.';

/** The one voice: it words every answer, from summaries, with no tools. */
@Injectable()
export class ResponseAgent {
  constructor(
    private readonly model: ChatModel,
    private readonly registry: SkillsRegistry,
    private readonly agent: AgentSettings,
    private readonly log: Log,
  ) {}

  /** Streams the answer to `write`. @returns whether that was the whole answer, which may be silence. */
  async respond(
    request: ResponseRequest,
    write: (text: string) => void,
    signal: AbortSignal,
  ): Promise<boolean> {
    const filter = new MarkerFilter(SILENCE_MARKER);
    const result = await this.model.complete(
      {
        purpose: 'answer',
        messages: [{ role: 'system', text: this.prompt(request) }, ...request.dialogue],
        onText: (text) => write(filter.push(text)),
      },
      signal,
    );
    if (result.kind !== 'completed') return false;
    write(filter.end());
    return !filter.silent || request.summaries.length === 0;
  }

  /** The answer with no model, or null if the summaries do not make one. */
  fallback(summaries: readonly Summary[]): string | null {
    const lines = new Set(this.visible(summaries).map(({ summary }) => summary));
    if (lines.size > 0) return [...lines].join(' ');
    return summaries.length > 0 && summaries.every(({ status }) => status === 'success') ? DONE : null;
  }

  private visible(summaries: readonly Summary[]): Summary[] {
    return summaries.filter(({ skillId }) => this.registry.includesInResponseAgent(skillId));
  }

  private prompt({ situation, summaries, reflexSaid }: ResponseRequest): string {
    const visible = this.visible(summaries);
    if (visible.length > 0) this.log.debug({ summaries: visible }, 'Summaries for the Response Agent');
    return [
      RESPONSE_PROMPT,
      `Your voice: ${this.agent.persona}`,
      ...briefing(this.agent, situation),
      ...quoted('You have already said this; do not say it again:', reflexSaid),
      ...quoted('Results of what was done for this request, in order:', visible),
      ...hiddenNote(summaries.filter((summary) => !visible.includes(summary))),
      // A "thanks" that overtakes a question must not silence its answer.
      ...(summaries.length === 0 && situation.request.length === 1 ? [SILENCE_RULE] : []),
    ].join('\n\n');
  }
}

/** Without this it would tell the person that it could not do what a hidden skill has just done. */
function hiddenNote(hidden: readonly Summary[]): string[] {
  if (hidden.length === 0) return [];
  const worked = hidden.every(({ status }) => status === 'success');
  return [
    `Work was done for this request whose results you are not shown. ${worked ? 'It' : 'Not all of it'} went well.`,
  ];
}
