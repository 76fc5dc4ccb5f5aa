import { Injectable } from '@nestjs/common';
import { MEDIUM_RULES, RESPONSE_PROMPT, SILENCE_MARKER } from '../../../config/prompts';
import type { Sentences } from '../../../config/sentences';
import type { Profile } from '../../agent/profile';
import { type ChatMessage, ChatModel, type ChatRequest, type ModelFailure } from '../../llm/chat-model';
import { Log } from '../../runtime/log';
import { shorten } from '../../runtime/shorten';
import type { Summary } from '../skill';
import { type SkillInfo, SkillsRegistry } from '../skills-registry';
import { type Situation, briefing, note, quoted, systemMessage } from './briefing';
import { MarkerFilter } from './marker-filter';

/** The results of skills, at their place in the dialogue. Those of hidden skills are never sent to the model. */
export interface Results extends Pick<ChatMessage, 'earlier' | 'turnId'> {
  readonly role: 'results';
  readonly summaries: readonly Summary[];
}

export interface ResponseRequest extends Pick<ChatRequest, 'turn' | 'onUsage'> {
  readonly profile: Profile;
  readonly situation: Situation;
  readonly dialogue: readonly (ChatMessage | Results)[];
  /** What this speaker may use. */
  readonly skills: readonly SkillInfo[];
  /** The planner failed, so part of the request may not have been done. */
  readonly unplanned: boolean;
}

export interface AnswerSink {
  write(text: string): void;
  /** Drops what has been written. @returns false if the person has been sent some of it. */
  takeBack(): boolean;
}

const MAX_ABILITIES_CHARS = 600;
const UNPLANNED =
  'Planning failed on our side. If they asked for anything that no result shows, say that it was not done.';

/** Writes every answer, from the skills' summaries, with no tools. */
@Injectable()
export class ResponseAgent {
  constructor(
    private readonly model: ChatModel,
    private readonly registry: SkillsRegistry,
    private readonly log: Log,
  ) {}

  /** Streams the answer to `sink`. A `whole` answer may be silence. */
  async respond(
    request: ResponseRequest,
    sink: AnswerSink,
    signal: AbortSignal,
  ): Promise<'whole' | ModelFailure> {
    const { profile, dialogue, unplanned, turn, onUsage } = request;
    const summaries = dialogue.flatMap((line) =>
      line.role === 'results' && !line.earlier ? line.summaries : [],
    );
    const visible = this.visible(summaries);
    if (visible.length > 0) this.log.debug({ summaries: visible }, 'Summaries for the Response Agent');

    let filter = new MarkerFilter(SILENCE_MARKER);
    const result = await this.model.complete(
      {
        purpose: 'answer',
        profile,
        messages: this.prompt(request, summaries.length > 0),
        turn,
        onUsage,
        onText: (text) => sink.write(filter.push(text)),
        takeBack: () => {
          filter = new MarkerFilter(SILENCE_MARKER);
          return sink.takeBack();
        },
      },
      signal,
    );
    if (result.kind !== 'completed') return result.kind === 'failed' ? result.reason : 'broken';
    sink.write(filter.end());
    return !filter.silent || (summaries.length === 0 && !unplanned) ? 'whole' : 'broken';
  }

  /** The answer with no model, or null if the summaries do not make one. */
  fallback(summaries: readonly Summary[], sentences: Sentences): string | null {
    const lines = new Set(this.visible(summaries).map(({ summary }) => summary));
    if (lines.size > 0) return [...lines].join(' ');
    return summaries.length > 0 && summaries.every(({ status }) => status === 'success')
      ? sentences.say('done')
      : null;
  }

  private visible(summaries: readonly Summary[]): Summary[] {
    return summaries.filter(({ skillId }) => this.registry.includesInResponseAgent(skillId));
  }

  private prompt(
    { profile, situation, dialogue, skills, unplanned }: ResponseRequest,
    ran: boolean,
  ): ChatMessage[] {
    const { agent } = profile.settings;
    const job = [RESPONSE_PROMPT, MEDIUM_RULES[situation.medium], `Your voice: ${agent.persona}`];
    // An earlier result may have been another speaker's, from a skill that this one may not use.
    const offered = new Set(skills.map(({ id }) => id));
    const maySee = (id: string): boolean => offered.has(id) || (!situation.group && !this.registry.get(id));
    return [
      systemMessage(job, agent),
      // Not in the system message: the list differs by speaker, and MCP servers choose the names in it.
      ...note([abilities(skills)]),
      ...dialogue.flatMap((line) => (line.role === 'results' ? this.render(line, maySee) : line)),
      ...note([
        ...(ran ? [] : ['Nothing ran for this request.']),
        ...(unplanned ? [UNPLANNED] : []),
        // A "thanks" that overtakes a question must not silence its answer.
        ...(situation.request.length > 1 ? ['A reply is needed.'] : []),
        ...briefing(situation),
      ]),
    ];
  }

  private render(
    { summaries: all, earlier, turnId }: Results,
    maySee: (skillId: string) => boolean,
  ): ChatMessage[] {
    const summaries = all.filter(({ skillId }) => !earlier || maySee(skillId));
    const visible = this.visible(summaries);
    const hidden = summaries.filter((summary) => !visible.includes(summary));
    const lines = [...quoted('Results:', visible.map(compact)), ...hiddenNote(hidden)];
    return note(lines).map((message) => ({ ...message, earlier, turnId }));
  }
}

/** Such as `{"clock.now":"It is noon."}`. A status is given only if it is not success. */
function compact({ skillId, status, summary, details }: Summary): object {
  return { [skillId]: summary, ...(status !== 'success' && { status }), ...(details && { details }) };
}

/** Such as `weather: forecast; clock: now`. */
function abilities(skills: readonly SkillInfo[]): string {
  const groups = new Map<string, string[]>();
  for (const { id, source, includesInResponseAgent } of skills) {
    if (source === 'internal' || !includesInResponseAgent) continue;
    const [group = id, ...rest] = id.split('.');
    groups.set(group, [...(groups.get(group) ?? []), rest.join(' ').replaceAll('_', ' ')]);
  }
  const share = Math.ceil(MAX_ABILITIES_CHARS / groups.size);
  const list = [...groups].map(
    ([group, actions]) => `${group}: ${shorten(actions.join(', '), Math.max(share, 120))}`,
  );
  return list.length > 0
    ? `The agent's tools include ${list.join('; ')}.`
    : 'The agent has no tools to offer.';
}

/** Without this it would tell the person that it could not do what a hidden skill has just done. */
function hiddenNote(hidden: readonly Summary[]): string[] {
  if (hidden.length === 0) return [];
  const worked = hidden.every(({ status }) => status === 'success');
  return [`Work was done whose results you are not shown. ${worked ? 'It' : 'Not all of it'} went well.`];
}
