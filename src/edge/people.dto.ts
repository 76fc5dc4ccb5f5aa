import { ApiProperty } from '@nestjs/swagger';
import { ApiCount, ApiTime } from './openapi';
import { CURSOR, Field, ForbidUnknownFields, NAME, OptionalField } from './validation/fields';

export class PersonDto {
  @Field(NAME, { description: 'As in their events, URL-encoded.', example: 'Ana' }) speaker!: string;
}

@ForbidUnknownFields()
export class MemorySelectionDto {
  @OptionalField(NAME, 'Only those made in this conversation.') conversation_id?: string;
}

@ForbidUnknownFields()
export class MemoriesQueryDto extends MemorySelectionDto {
  @OptionalField(CURSOR, "The last page's `cursor`.") after: string = '0';
}

class MemoryDto {
  @ApiProperty({ example: "I'm vegetarian" }) fact!: string;
  @ApiProperty({ description: 'Where it was said.', example: 'ana' }) conversation_id!: string;
  @ApiProperty({ description: 'It was said in a group.' }) group!: boolean;
  @ApiTime() created_at!: string;
}

export class MemoryPageDto {
  @ApiProperty({ type: [MemoryDto] }) memories!: MemoryDto[];
  @ApiCount({ required: false, description: 'Only on a full page.' }) cursor?: number;
}
