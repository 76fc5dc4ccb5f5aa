import { Get, Header, Query, applyDecorators } from '@nestjs/common';
import { Profiles } from '../agent/profiles';
import type { ChainedEntry } from '../authority/audit-chain';
import { Gate } from '../authority/gate-rule';
import { ANY_OBJECT, ApiRoute, DIAGNOSTIC } from '../edge/openapi';
import { TwospeedController } from '../edge/twospeed-controller';
import { CURSOR, ForbidUnknownFields, NAME, OptionalField, oneOf } from '../edge/validation/fields';
import { type ConversationSummary, type Inbox, Overview } from './overview';
import type { Found } from './search-back';
import { type SettingsView, describeSettings } from './settings-view';

@ForbidUnknownFields()
class SearchQueryDto {
  @OptionalField(NAME, 'Text to look for, in any case.') search?: string;
  @OptionalField(CURSOR, "The last page's `before`.") before?: string;
}

@ForbidUnknownFields()
class AuditSearchQueryDto extends SearchQueryDto {
  @OptionalField(oneOf(['grant', 'refusal', 'outcome', 'erasure'])) kind?: string;
  @OptionalField(NAME) conversation_id?: string;
}

function ConsoleRoute(path: string, summary: string): MethodDecorator {
  return applyDecorators(
    Get(path),
    Header('cache-control', 'no-store'),
    Gate({ lane: 'deliberative', access: 'admin' }),
    ApiRoute(summary, { description: DIAGNOSTIC, 200: { schema: ANY_OBJECT } }),
  );
}

const placeOf = ({ before }: SearchQueryDto): number => Number(before ?? Number.MAX_SAFE_INTEGER);

/** Diagnostic: what the console's tabs list. */
@TwospeedController('v1/console', 'Admin')
export class OverviewController {
  constructor(
    private readonly overview: Overview,
    private readonly profiles: Profiles,
  ) {}

  @ConsoleRoute('inbox', 'See the reviews and conversations that wait for staff')
  consoleInbox(): Promise<Inbox> {
    return this.overview.inbox();
  }

  @ConsoleRoute('conversations', 'Search conversations, newest first')
  consoleConversations(@Query() query: SearchQueryDto): Promise<Found<ConversationSummary>> {
    return this.overview.conversations(query.search ?? '', placeOf(query));
  }

  @ConsoleRoute('audit', 'Search the audit chain, newest first')
  consoleAudit(@Query() query: AuditSearchQueryDto): Promise<Found<ChainedEntry>> {
    const { search = '', kind, conversation_id } = query;
    return this.overview.audit({ words: search, kind, conversationId: conversation_id }, placeOf(query));
  }

  @ConsoleRoute('settings', "See what each setting means, and the profiles' names")
  consoleSettings(): SettingsView {
    return { sections: describeSettings(), profiles: this.profiles.names };
  }
}
