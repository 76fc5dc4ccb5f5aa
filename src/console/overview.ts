import { Injectable } from '@nestjs/common';
import { AuditChain, type ChainedEntry } from '../authority/audit-chain';
import type { LogEvent } from '../conversation/log/log-events';
import { type PendingApproval, PendingApprovals } from '../conversation/log/pending-approvals';
import { eventIn } from '../conversation/log/stored-event';
import { OPEN_TURN_STATES } from '../edge/log-events.dto';
import { Clock } from '../runtime/clock';
import { shorten } from '../runtime/shorten';
import { type LogHeading, OverviewStore } from '../store/overview-store';
import { MAX_ROWS_PER_SLICE } from '../store/slices';
import { type Found, ROWS_PER_PAGE, matcherOf, searchBack } from './search-back';
import { WithStaff } from './with-staff';

const MAX_APPROVAL_PAGES = 10;
const MAX_PREVIEW_CHARS = 140;
const MAX_SPEAKERS = 5;

export interface ConversationSummary {
  readonly id: string;
  /** `idle`, `with_staff`, or the state of an open turn. */
  readonly state: string;
  readonly updated_at: string;
  /** Of its latest messages. */
  readonly speakers: readonly string[];
  /** Its latest message, or the latest that a search found. */
  readonly preview: string;
}

export interface Inbox {
  readonly reviews: readonly PendingApproval[];
  readonly conversations: readonly ConversationSummary[];
  /** More is waiting than is listed. */
  readonly more: boolean;
}

interface AuditFilter {
  readonly words: string;
  readonly kind?: string;
  readonly conversationId?: string;
}

/** What the console lists across conversations. */
@Injectable()
export class Overview {
  constructor(
    private readonly store: OverviewStore,
    private readonly withStaff: WithStaff,
    private readonly pending: PendingApprovals,
    private readonly chain: AuditChain,
    private readonly clock: Clock,
  ) {}

  async inbox(): Promise<Inbox> {
    const reviews: PendingApproval[] = [];
    let [after, ended] = [0, false];
    for (let page = 0; page < MAX_APPROVAL_PAGES && !ended && reviews.length <= ROWS_PER_PAGE; page++) {
      const { approvals, cursor } = await this.pending.page(after, MAX_ROWS_PER_SLICE);
      reviews.push(...approvals.filter(({ policy }) => policy === 'review'));
      [after, ended] = [cursor, cursor === after];
    }
    const ids = await this.withStaff.first(ROWS_PER_PAGE + 1);
    return {
      reviews: reviews.slice(0, ROWS_PER_PAGE),
      conversations: await this.summaries(ids.slice(0, ROWS_PER_PAGE), ids),
      more: !ended || ids.length > ROWS_PER_PAGE,
    };
  }

  /** Finds `words` in ids, speakers and messages, latest match first. A later page may repeat a conversation. */
  async conversations(words: string, before: number): Promise<Found<ConversationSummary>> {
    const matches = matcherOf(words);
    const previews = new Map<string, string | undefined>();
    const found = await searchBack<LogHeading>(this.clock, before, {
      read: (cursor) => this.store.headingsBefore(cursor),
      placeOf: ({ cursor }) => cursor,
      wanted: ({ conversation_id: id, message }) => {
        if (previews.has(id)) return false;
        if (matches(id)) previews.set(id, undefined);
        else if (message !== null) {
          const event = eventIn({ type: 'message', data: message });
          if (event?.type === 'message' && matches(event.text, event.speaker, event.speaker_name))
            previews.set(id, event.text);
        }
        return previews.has(id);
      },
    });
    // A whole id finds its conversation at once, even one whose log has expired.
    const ids = [
      ...new Set([...(words.trim() ? [words] : []), ...found.items.map((row) => row.conversation_id)]),
    ];
    return { ...found, items: await this.summaries(ids, await this.withStaff.among(ids), previews) };
  }

  audit({ words, kind, conversationId }: AuditFilter, before: number): Promise<Found<ChainedEntry>> {
    const matches = matcherOf(words);
    return searchBack<ChainedEntry>(this.clock, before, {
      read: (position) =>
        this.chain.page({ after: 0, before: position, limit: MAX_ROWS_PER_SLICE, conversationId }),
      placeOf: ({ position }) => position,
      wanted: (entry) => {
        const fields = Object.entries(entry).filter(([name]) => !/hash$|^(?:call|approval)_id$/.test(name));
        return (!kind || entry.kind === kind) && matches(...fields.map(([, value]): unknown => value));
      },
    });
  }

  private async summaries(
    ids: readonly string[],
    withStaff: readonly string[],
    previews?: ReadonlyMap<string, string | undefined>,
  ): Promise<ConversationSummary[]> {
    const listings = await this.store.listings(ids);
    listings.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    const summaries: ConversationSummary[] = [];
    for (const { id, busy, updated_at } of listings) {
      const events = (await this.store.recent(id)).flatMap((row) => eventIn(row) ?? []);
      const messages = events.filter((event) => event.type === 'message');
      const speakers = new Set(messages.map(({ speaker, speaker_name }) => speaker_name ?? speaker));
      summaries.push({
        id,
        state: withStaff.includes(id) ? 'with_staff' : busy === 1 ? openState(events) : 'idle',
        updated_at: new Date(updated_at).toISOString(),
        speakers: [...speakers].slice(0, MAX_SPEAKERS),
        preview: shorten(previews?.get(id) ?? messages[0]?.text ?? '', MAX_PREVIEW_CHARS),
      });
    }
    return summaries;
  }
}

/** @param events newest first. */
function openState(events: readonly LogEvent[]): string {
  const turns = events.filter((event) => event.type === 'turn');
  const latest = turns.filter((turn) => turn === turns.find(({ turn_id }) => turn_id === turn.turn_id));
  return latest.find(({ state }) => OPEN_TURN_STATES.includes(state))?.state ?? 'busy';
}
