import { Get, Header, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProperty, ApiTags } from '@nestjs/swagger';
import { AuditChain } from '../authority/audit-chain';
import { Gate } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { MAX_PAGE_BYTES } from '../conversation/log/log-feed';
import { AuditEntryDto } from '../edge/admin.dto';
import { ApiTime } from '../edge/api-properties';
import { ApiUnavailableResponse, DIAGNOSTIC } from '../edge/api-responses';
import { ApiConversationId, ConversationId } from '../edge/conversation-id';
import { unavailable } from '../edge/problem';
import { TwospeedController } from '../edge/twospeed-controller';
import { ForbidUnknownFields, ValidateStringThat } from '../edge/validation/decorators';
import { Clock } from '../runtime/clock';
import { ConversationStore } from '../store/conversation-store';
import { type Step, type Trace, type Verdict, stepsOf, verdictsOf } from './trace';

const MAX_ROWS_PER_PAGE = 500;

@ForbidUnknownFields()
class TraceQueryDto {
  @ValidateStringThat(
    'the cursor of an earlier page of the trace',
    (text) => /^\d{1,15}\.\d{1,15}$/.test(text),
    {
      optional: true,
      description: "The last page's `cursor`.",
    },
  )
  after: string = '0.0';
}

class TraceDto implements Trace {
  @ApiProperty({ type: 'array', items: { type: 'object', additionalProperties: true } }) steps!: Step[];
  @ApiProperty({ type: [AuditEntryDto] }) verdicts!: Verdict[];
  @ApiProperty({ description: 'The next `after`: a place in the log and one in the audit chain.' })
  cursor!: string;
  @ApiProperty({ description: 'There may be another page already, even if this one is empty.' })
  more!: boolean;
  @ApiTime({ description: "The server's time, for drawing work that is still running." }) now!: string;
}

/** Diagnostic: the model calls, skill calls, grants and refusals of one conversation. */
@ApiTags('Admin')
@TwospeedController('v1')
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
  @ApiOperation({
    operationId: 'readTrace',
    summary: "See a conversation's model calls, skill calls, grants and refusals",
    description: DIAGNOSTIC,
  })
  @ApiConversationId()
  @ApiOkResponse({ type: TraceDto, description: "A page of what the console's timeline draws." })
  @ApiUnavailableResponse()
  async trace(@ConversationId() id: string, @Query() { after }: TraceQueryDto): Promise<TraceDto> {
    const [cursor = 0, position = 0] = after.split('.').map(Number);
    const failure = await this.conversations.flush(id);
    if (failure) throw unavailable(failure);

    const size = { rows: MAX_ROWS_PER_PAGE, bytes: MAX_PAGE_BYTES };
    const { rows, full } = await this.store.rows(id, cursor, size);
    const entries = await this.audit.page({ conversationId: id, after: position, limit: MAX_ROWS_PER_PAGE });
    return {
      steps: stepsOf(rows),
      verdicts: verdictsOf(entries),
      cursor: `${rows.at(-1)?.cursor ?? cursor}.${entries.at(-1)?.position ?? position}`,
      more: full || entries.length === MAX_ROWS_PER_PAGE,
      now: new Date(this.clock.now()).toISOString(),
    };
  }
}
