import { randomUUID } from 'node:crypto';
import { type TwospeedClient, TwospeedError } from '../client';
import type { ChatOptions } from './command';
import type { Screen } from './screen';
import { Transcript } from './transcript';

const HELP = [
  'Type at any time: "hold on", "go on", "stop", or a correction.',
  '/approve and /deny answer the last approval shown.',
  'Ctrl-C cancels a turn. Ctrl-D or /quit leaves.',
];

/** One run of the chat: it sends what is typed, while the transcript prints the events that follow. */
export class Session {
  private readonly transcript: Transcript;
  private cancelling = false;

  /** @param end aborting it ends the session. */
  constructor(
    private readonly client: TwospeedClient,
    private readonly screen: Screen,
    private readonly options: ChatOptions,
    private readonly end: AbortController,
  ) {
    this.transcript = new Transcript(client, screen, options);
  }

  /** @throws TwospeedError if the log cannot be read, or a script's line is refused. */
  async run(banner: string): Promise<void> {
    const { screen, transcript, end } = this;
    const recap = await transcript.catchUp(end.signal);
    if (screen.interactive) screen.print({ kind: 'note', text: banner });
    for (const line of recap) screen.print(line);
    await Promise.all([transcript.follow(end.signal), this.takeInput().then(() => end.abort())]);
  }

  /** A script's lines go one at a time, each after the answer to the last, or they would all steer one turn. */
  private async takeInput(): Promise<void> {
    const { screen, transcript, end } = this;
    for await (const line of screen.lines(end.signal, () => this.interrupt())) {
      const text = line.trim();
      if (text === '/quit' || end.signal.aborted) return;
      if (text === '') continue;
      await this.take(text).catch((error: unknown) => {
        if (!screen.interactive) throw error;
        this.report(error);
      });
    }
    if (transcript.approval)
      screen.print({ kind: 'note', text: 'An approval is still waiting for an answer.' });
  }

  private async take(text: string): Promise<void> {
    this.cancelling = false;
    if (text === '/help') for (const line of HELP) this.screen.print({ kind: 'note', text: line });
    else if (text === '/approve' || text === '/deny') await this.answer(text === '/approve');
    else await this.say(text);
  }

  private async say(text: string): Promise<void> {
    const { conversation, speaker } = this.options;
    const { signal } = this.end;
    const id = randomUUID();
    const pace = this.screen.interactive ? 'timed' : 'none';
    this.transcript.sending(id);
    const { turn_id, receipt } = await this.client.post(
      conversation,
      { id, text, speaker, pace },
      { signal },
    );
    if (!this.screen.interactive) await this.transcript.settled(turn_id, signal, receipt);
  }

  private async answer(approve: boolean): Promise<void> {
    const { conversation, speaker } = this.options;
    const { signal } = this.end;
    const { approval } = this.transcript;
    if (!approval) {
      this.screen.print({ kind: 'note', text: 'No approval is waiting.' });
      return;
    }
    const answerAs = (name?: string): Promise<unknown> =>
      this.client.answerApproval(conversation, approval.approval_id, { approve, speaker: name }, { signal });
    // With an admin key, a speaker would be recorded as the reviewer. Without one, whoever asked may still decline.
    if (approval.policy === 'confirm') await answerAs(speaker);
    else
      await answerAs().catch((error: unknown) => {
        if (approve || !(error instanceof TwospeedError) || error.status !== 403) throw error;
        return answerAs(speaker);
      });
    if (!this.screen.interactive) await this.transcript.settled(approval.turn_id, signal);
  }

  /** The first Ctrl-C cancels a turn. With none, or a second time, it leaves. */
  private interrupt(): void {
    if (this.cancelling || !this.transcript.busy) return this.end.abort();
    this.cancelling = true;
    const { conversation, speaker } = this.options;
    this.client
      .post(conversation, { type: 'cancel', speaker }, { signal: this.end.signal })
      .catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): void {
    if (this.end.signal.aborted) return;
    if (!(error instanceof TwospeedError)) throw error;
    const outcome = error.status === null ? 'That may not have arrived.' : 'That was not taken.';
    this.screen.print({ kind: 'error', text: `${outcome} ${error.message}` });
  }
}
