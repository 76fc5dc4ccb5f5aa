import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ReceiptDto } from './log-events.dto';
import { ApiCount } from './openapi';
import { FieldError } from './problem';

export class ProblemDto {
  @ApiProperty({ example: 'about:blank' }) type!: string;
  @ApiProperty() title!: string;
  @ApiCount() status!: number;
  @ApiProperty({ description: 'Names the field or the limit.' }) detail!: string;
  @ApiPropertyOptional({ type: [FieldError], description: 'With 400.' }) errors?: FieldError[];
  @ApiPropertyOptional({ description: 'For an event that was stale or overflowed.' }) receipt?: ReceiptDto;
}
