import { CALL_AS_TEXT_NOTE } from '../../config/prompts';
import { shorten } from '../runtime/shorten';
import type { ChatMessage, ChatRequest } from './chat-model';
import type { Failure } from './failure';
import { fitPrompt, startsTurn, sizeOf } from './fit-prompt';
import { HARMLESS_QUIRKS, quirksNamedIn } from './quirks';
import type { Concessions, ServedModel } from './served-model';
import type { ToolTrial } from './tool-catalogue';
import { WireRequest } from './wire-request';

/** Each time that a request turns out to be too long, it keeps this share. */
const SHRINK = 0.65;
const MIN_PROMPT_TOKENS = 600;
const MAX_CALLS_AS_TEXT = 2;
const MAX_QUOTED_CHARS = 600;
const TURNS_IN_LESS_HISTORY = 2;
const ABOUT_TOOLS = /schema|grammar|pattern|\btools\b|function/i;

/** In order: the strictest form, the same request again, two turns of history, no history, and screening the tools. */
const RUNGS = ['plain_form', 'again', 'less_history', 'request_alone', 'tools'] as const;
type Rung = (typeof RUNGS)[number];

/**
 * Changes one call's request, step by step, while the server refuses it. First comes the fix that the error names,
 * which is remembered for the model. Then come the `RUNGS`, which are remembered for the conversation.
 */
export class Repairs {
  private readonly remembered: Concessions;
  private concessions: Concessions;
  private rungs: Rung[] = [...RUNGS];
  private readonly corrections: ChatMessage[] = [];
  private shrunk = false;
  private readonly key: string | undefined;
  /** The rung that it is on, unless that was only a guess after a 500. */
  private rung: Rung | 'guess' | undefined;

  constructor(
    private readonly model: ServedModel,
    private readonly request: ChatRequest,
    private readonly tryTools: ToolTrial,
  ) {
    this.key = request.turn && `${request.purpose} ${request.turn.conversationId}`;
    this.concessions = this.remembered = this.key === undefined ? {} : model.concessionsOf(this.key);
  }

  attempt(): WireRequest {
    const { model, request } = this;
    const { maxTokens = Infinity, plainForm } = this.concessions;
    const budget = Math.min(model.context.promptTokens, maxTokens);
    const prompt = fitPrompt(this.messages(), request.tools ?? [], model.tools, budget);
    const quirks = plainForm ? new Set([...model.quirks, ...HARMLESS_QUIRKS]) : model.quirks;
    // A conversation that has had to shrink takes more tokens than we estimate, by that much.
    const promptTokens = (sizeOf(prompt).total * model.context.promptTokens) / budget;
    return new WireRequest(prompt, model, model.context.outputTokens(promptTokens), quirks);
  }

  /** @returns another attempt; or nothing, at the end of the ladder. */
  async after(failed: WireRequest, failure: Failure, written: string): Promise<WireRequest | undefined> {
    const refused = formOf(failed);
    const changed = (): WireRequest | undefined => [this.attempt()].find((next) => formOf(next) !== refused);
    if (failure.fault === 'call_as_text') return this.correct(written) ? this.attempt() : undefined;
    if (failure.fault === 'too_long') return changed() ?? (this.shrink(failed) ? changed() : undefined);
    if (failure.complaint === undefined && failure.fault !== 'internal') return undefined;

    // Another call may have learnt something while this one was under way.
    let next = changed() ?? (this.learn(failure) ? changed() : undefined);
    if (ABOUT_TOOLS.test(failure.said ?? '') && this.rungs.includes('tools'))
      this.rungs = ['tools', ...this.rungs.filter((rung) => rung !== 'tools')];
    while (!next) {
      const rung = this.rungs.shift();
      if (rung === undefined) return undefined;
      this.rung = failure.fault === 'internal' ? 'guess' : rung;
      // Dropping history is remembered for an hour, so first make sure that the refusal is repeated.
      if (rung === 'again' && this.rung === rung && failed.prompt.messages.some(({ earlier }) => earlier))
        return failed;
      await this.stepDown(rung, failed);
      next = changed();
    }
    return next;
  }

  /** The server took it. @param input its count of the prompt. */
  worked({ prompt }: WireRequest, input = 0): void {
    const { model, key, rung } = this;
    model.tools.markAccepted(prompt.tools);
    if (rung === 'plain_form' || rung === 'less_history' || rung === 'request_alone')
      model.log.warn(
        { repair: rung },
        'The model server took a request only after a repair. LOG_LEVEL=debug shows its words',
      );
    if (this.shrunk) model.context.warnOnce();
    if (key === undefined || rung === 'guess') return;

    // Text that takes far more tokens than we estimate could be truncated silently, so lower the budget now.
    const share = sizeOf(prompt).total / input;
    if (share < 0.8 && input > model.context.promptTokens / 2)
      this.limitTo(share * model.context.promptTokens);
    if (this.concessions !== this.remembered) model.remember(key, this.concessions);
  }

  private messages(): ChatMessage[] {
    const { noEarlierCalls, callsFromTurn, fromTurn } = this.concessions;
    const { messages } = this.request;
    const startOf = (id: string | undefined): number =>
      messages.findIndex(({ turnId }) => id !== undefined && turnId === id);
    const [start, callsStart] = [startOf(fromTurn), noEarlierCalls ? Infinity : startOf(callsFromTurn)];
    return messages
      .filter(
        ({ earlier, role }, index) =>
          !earlier || (index >= start && (role !== 'calls' || index >= callsStart)),
      )
      .concat(this.corrections);
  }

  private learn(failure: Failure): boolean {
    const { model } = this;
    const quirks = quirksNamedIn(failure.said ?? '').filter((quirk) => !model.quirks.has(quirk));
    // A template with no system role takes that message as the user's first.
    for (const quirk of quirks.includes('no_system_role') ? [...quirks, 'roles_alternate' as const] : quirks)
      model.quirks.add(quirk);
    const changes = [...quirks, ...model.fields.adapt(failure)];
    if (changes.length > 0)
      model.log.info({ changes }, 'Requests now take the form that the model server asked for');
    return changes.length > 0;
  }

  private async stepDown(rung: Rung, { prompt }: WireRequest): Promise<void> {
    const { concessions } = this;
    const messages = this.messages();
    const turns = messages.filter(
      (message, index) => message.earlier && startsTurn(message, messages[index - 1]),
    );
    switch (rung) {
      case 'plain_form':
        this.concessions = { ...concessions, plainForm: true };
        return;
      case 'again':
        return;
      case 'less_history': {
        const fromTurn = turns.at(-TURNS_IN_LESS_HISTORY)?.turnId ?? concessions.fromTurn;
        const noEarlierCalls = concessions.callsFromTurn !== undefined;
        this.concessions = { ...concessions, fromTurn, callsFromTurn: this.request.turn?.id, noEarlierCalls };
        return;
      }
      case 'request_alone':
        this.concessions = {
          ...this.remembered,
          maxTokens: concessions.maxTokens,
          plainForm: true,
          fromTurn: this.request.turn?.id,
        };
        return;
      case 'tools': {
        const before = formOf(this.attempt());
        await this.model.tools.screen(prompt.tools, this.tryTools);
        // If a tool was at fault, the history was not.
        if (formOf(this.attempt()) !== before) this.concessions = { maxTokens: concessions.maxTokens };
      }
    }
  }

  private shrink({ prompt }: WireRequest): boolean {
    const { total } = sizeOf(prompt);
    this.shrunk = true;
    this.limitTo(SHRINK * total);
    return total > MIN_PROMPT_TOKENS;
  }

  private limitTo(tokens: number): void {
    const maxTokens = Math.max(MIN_PROMPT_TOKENS, Math.min(tokens, this.concessions.maxTokens ?? Infinity));
    if (maxTokens !== this.concessions.maxTokens) this.concessions = { ...this.concessions, maxTokens };
  }

  private correct(written: string): boolean {
    if (this.corrections.length === 2 * MAX_CALLS_AS_TEXT) return false;
    this.corrections.push(
      { role: 'assistant', text: shorten(written, MAX_QUOTED_CHARS) },
      { role: 'note', text: CALL_AS_TEXT_NOTE },
    );
    return true;
  }
}

function formOf({ body }: WireRequest): string {
  return JSON.stringify(body);
}
