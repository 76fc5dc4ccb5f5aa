import { GUEST } from '../reflex/inputs';
import {
  ForbidUnknownFields,
  ValidateBoolean,
  ValidateName,
  ValidateStringThat,
} from './validation/decorators';

export const A_CURSOR = 'a cursor: a whole number, 0 or more';

export function isCursor(text: string): boolean {
  return /^\d{1,15}$/.test(text);
}

export function ValidateCursor(description: string): PropertyDecorator {
  return ValidateStringThat(A_CURSOR, isCursor, { optional: true, type: 'integer', minimum: 0, description });
}

@ForbidUnknownFields()
export class LogQueryDto {
  @ValidateCursor('A cursor. 0, the default, reads from the start.')
  after: string = '0';

  @ValidateStringThat('a number of seconds, 0 or more', (text) => /^\d+(\.\d+)?$/.test(text), {
    optional: true,
    type: 'number',
    minimum: 0,
    description: 'Seconds to wait for an event. 0 by default; over 60 counts as 60.',
  })
  wait: string = '0';
}

@ForbidUnknownFields()
export class ApprovalAnswerDto {
  @ValidateBoolean({ example: true }) approve!: boolean;
  @ValidateName({ optional: true, example: 'Ana' }) speaker: string = GUEST;
}
