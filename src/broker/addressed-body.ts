import type { Type } from '@nestjs/common';
import { validateDto } from '../edge/validation/dto.pipe';
import { Field, NAME } from '../edge/validation/fields';

class AddressDto {
  @Field(NAME) conversation_id!: string;
}

/** Reads a route's body with a `conversation_id` added to it. @throws Problem naming the field. */
export function readAddressedBody<Dto extends object>(dto: Type<Dto>, body: unknown): [id: string, Dto] {
  const id = validateDto(AddressDto, body).conversation_id;
  const { conversation_id, ...rest } = body as Record<string, unknown>;
  return [id, validateDto(dto, rest)];
}
