import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ApiCount } from './api-properties';
import { ReceiptDto } from './log-events.dto';
import type { FieldError } from './problem';

class FieldErrorDto implements FieldError {
  @ApiProperty() field!: string;
  @ApiProperty() detail!: string;
}

export class ProblemDto {
  @ApiProperty({ example: 'about:blank' }) type!: string;
  @ApiProperty() title!: string;
  @ApiCount() status!: number;
  @ApiProperty({ description: 'Names the field or the limit.' }) detail!: string;
  @ApiPropertyOptional({ type: [FieldErrorDto], description: 'With 400.' }) errors?: FieldErrorDto[];
  @ApiPropertyOptional({ description: 'For an event that was stale or overflowed.' }) receipt?: ReceiptDto;
}
