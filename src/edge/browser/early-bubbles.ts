import { Injectable } from '@nestjs/common';
import { Conversations } from '../../conversation/conversations';
import { bubbleNumber } from '../../conversation/delivery/pending-bubbles';
import type { LogEvent, LoggedEvent } from '../../conversation/log/log-events';
import { eventIn } from '../../conversation/log/stored-event';
import { isReport } from '../../conversation/turn/reports';
import { SkillsRegistry } from '../../skills/skills-registry';
import { ConversationStore } from '../../store/conversation-store';
import type { BrowserToken } from '../../store/token-store';

type Bubble = Extract<LoggedEvent, { type: 'bubble' }>;

/** Before a conversation's first token, its bubbles could spell out the arguments of a review or a hidden skill. */
@Injectable()
export class EarlyBubbles {
  constructor(
    private readonly store: ConversationStore,
    private readonly conversations: Conversations,
    private readonly skills: SkillsRegistry,
  ) {}

  /** Replaces the text of such bubbles with a placeholder. */
  async withhold(token: BrowserToken, events: readonly LoggedEvent[]): Promise<LoggedEvent[]> {
    const { bubblesSent = Infinity, openTurn, asideTurns = [] } = token.firstToken ?? {};
    const isEarly = (event: LoggedEvent): event is Bubble =>
      event.type === 'bubble' &&
      event.kind !== 'reflex' &&
      (bubbleNumber(event.bubble_id) <= bubblesSent ||
        (event.turn_id !== null && [openTurn, ...asideTurns].includes(event.turn_id)));
    const early = events.filter(isEarly);
    const rows = await this.store.callEvents(token.conversationId, early);
    const calls = rows.flatMap((row) => eventIn(row) ?? []);
    const hidden = new Set(early.filter((bubble) => this.mayRevealArguments(bubble, calls)));
    if (hidden.size === 0) return [...events];
    const text = (await this.conversations.sentencesFor(token.conversationId, token.speaker)).say(
      'hidden_message',
    );
    return events.map((event) => (event.type === 'bubble' && hidden.has(event) ? { ...event, text } : event));
  }

  /** A question or a report describes its turn's calls, and a reply does so when one was refused. */
  private mayRevealArguments(bubble: Bubble, calls: readonly LogEvent[]): boolean {
    const { turn_id, kind } = bubble;
    if (turn_id === null) return isReport(bubble);
    const hidden = ({ skill_id }: { skill_id: string }): boolean =>
      !this.skills.includesInResponseAgent(skill_id);
    return calls.some((event) => {
      if (!('turn_id' in event) || event.turn_id !== turn_id) return false;
      if (event.type === 'approval') {
        const refused = event.state === 'denied' || event.state === 'expired';
        return (event.policy === 'review' || hidden(event)) && (kind === 'notice' || refused);
      }
      if (event.type === 'skill') return hidden(event) && (kind === 'notice' || event.status === 'failed');
      // The log does not say whether a call that never started would have been reviewed.
      return (
        event.type === 'turn' && kind === 'notice' && event.outcome?.prevented.length && isReport(bubble)
      );
    });
  }
}
