import { Get, Header, Query } from '@nestjs/common';
import { AuditChain } from '../authority/audit-chain';
import { Gate } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { MAX_PAGE_BYTES } from '../conversation/log/log-feed';
import { ConversationId } from '../edge/conversation-id';
import { ApiRoute, DIAGNOSTIC, UNAVAILABLE } from '../edge/openapi';
import { unavailable } from '../edge/problem';
import { TwospeedController } from '../edge/twospeed-controller';
import { ForbidUnknownFields, OptionalField, stringThat } from '../edge/validation/fields';
import { Clock } from '../runtime/clock';
import { ConversationStore } from '../store/conversation-store';
import { Trace, stepsOf } from './trace';

const MAX_ROWS_PER_PAGE = 500;
const TRACE_CURSOR = stringThat('the cursor of an earlier page of the trace', (text) =>
  /^\d{1,15}\.\d{1,15}$/.test(text),
);

@ForbidUnknownFields()
class TraceQueryDto {
  @OptionalField(TRACE_CURSOR, "The last page's `cursor`.") after: string = '0.0';
}

/** Diagnostic: the model calls, skill calls, grants and refusals of one conversation. */
@TwospeedController('v1', 'Admin')
export class TraceController {
  constructor(
    private readonly conversations: Conversations,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly clock: Clock,
  ) {}

  @Get('conversations/:id/trace')
  @Header('cache-control', 'no-store')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute("See a conversation's model calls, skill calls, grants and refusals", {
    description: DIAGNOSTIC,
    200: Trace,
    503: UNAVAILABLE,
  })
  async readTrace(@ConversationId() id: string, @Query() { after }: TraceQueryDto): Promise<Trace> {
    const [cursor = 0, position = 0] = after.split('.').map(Number);
    const failure = await this.conversations.flush(id);
    if (failure) throw unavailable(failure);

    const size = { rows: MAX_ROWS_PER_PAGE, bytes: MAX_PAGE_BYTES };
    const { rows, full } = await this.store.rows(id, cursor, size);
    const entries = await this.audit.page({ conversationId: id, after: position, limit: MAX_ROWS_PER_PAGE });
    return {
      steps: stepsOf(rows),
      verdicts: entries.filter((entry) => entry.kind === 'grant' || entry.kind === 'refusal'),
      cursor: `${rows.at(-1)?.cursor ?? cursor}.${entries.at(-1)?.position ?? position}`,
      more: full || entries.length === MAX_ROWS_PER_PAGE,
      now: new Date(this.clock.now()).toISOString(),
    };
  }
}
