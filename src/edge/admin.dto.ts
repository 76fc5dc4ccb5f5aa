import { DateTime } from 'luxon';
import { ValidateCursor } from './conversations.dto';
import { ForbidUnknownFields, ValidateName, ValidateStringThat } from './validation/decorators';

const MAX_PAGE_ITEMS = 1000;

export function toMillis(time: string): number {
  return DateTime.fromISO(time, { zone: 'utc' }).toMillis();
}

function ValidateLimit(): PropertyDecorator {
  return ValidateStringThat(
    `a whole number from 1 to ${MAX_PAGE_ITEMS}`,
    (text) => /^[1-9]\d*$/.test(text) && Number(text) <= MAX_PAGE_ITEMS,
    { optional: true, type: 'integer', minimum: 1, maximum: MAX_PAGE_ITEMS, description: '100 by default.' },
  );
}

function ValidateTime(): PropertyDecorator {
  return ValidateStringThat(
    'an ISO date or time, such as 2027-02-04',
    (text) => !Number.isNaN(toMillis(text)),
    {
      optional: true,
      description: 'An ISO date or time, in UTC unless it says otherwise.',
    },
  );
}

@ForbidUnknownFields()
export class ConversationsQueryDto {
  @ValidateName({ optional: true, description: "The last page's `cursor`." }) after?: string;
  @ValidateLimit() limit: string = '100';
}

@ForbidUnknownFields()
export class AuditQueryDto {
  @ValidateCursor("The last page's `cursor`.") after: string = '0';
  @ValidateLimit() limit: string = '100';
  @ValidateName({ optional: true }) conversation_id?: string;
  @ValidateTime() from?: string;
  @ValidateTime() to?: string;
}
