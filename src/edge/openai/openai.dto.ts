import { ApiProperty } from '@nestjs/swagger';
import { isObject, isString } from 'class-validator';
import { ANY_OBJECT, ApiCount } from '../openapi';
import { BOOLEAN, Field, OptionalField, type Rule, STRING, listOf } from '../validation/fields';

const MAX_MESSAGES = 10_000;

interface ContentPart {
  readonly type: string;
  readonly text?: string;
}

const isPart = (part: unknown): boolean =>
  isObject<ContentPart>(part) && isString(part.type) && (part.type !== 'text' || isString(part.text));

const CONTENT: Rule = {
  allowed: 'a string, or a list of parts such as {"type": "text", "text": "hello"}',
  valid: (value) => isString(value) || (Array.isArray(value) && value.every(isPart)),
  schema: { oneOf: [{ type: 'string' }, { type: 'array', items: ANY_OBJECT }] },
};
const OPTIONS: Rule = {
  allowed: 'an object',
  valid: isObject,
  schema: { type: 'object', properties: { include_usage: { type: 'boolean' } } },
};

export class ChatMessageDto {
  @Field(STRING, 'Only `user` and `assistant` are read.') role!: string;
  @OptionalField(CONTENT) content?: string | ContentPart[];
}

/** Other fields, such as `tools`, are ignored. */
export class ChatRequestDto {
  @Field(listOf(ChatMessageDto, MAX_MESSAGES), { example: [{ role: 'user', content: 'what time is it?' }] })
  messages!: ChatMessageDto[];
  @OptionalField(STRING, { description: 'Picks a profile, if it names one.', example: 'twospeed' })
  model?: string;
  @OptionalField(STRING, {
    description: 'The speaker. Without X-Conversation-Id, it also names the conversation.',
    example: 'Ana',
  })
  user?: string;
  @OptionalField(BOOLEAN, { example: false }) stream?: boolean;
  @OptionalField(OPTIONS) stream_options?: { include_usage?: unknown };
}

class AssistantMessageDto {
  @ApiProperty({ enum: ['assistant'] }) readonly role!: 'assistant';
  @ApiProperty() readonly content!: string;
}

class ChoiceDto {
  @ApiCount() readonly index!: number;
  @ApiProperty() readonly message!: AssistantMessageDto;
  @ApiProperty({ enum: ['stop'] }) readonly finish_reason!: 'stop';
}

class TokenUsageDto {
  @ApiCount() readonly prompt_tokens!: number;
  @ApiCount() readonly completion_tokens!: number;
  @ApiCount() readonly total_tokens!: number;
}

export class ChatCompletionDto {
  @ApiProperty() readonly id!: string;
  @ApiProperty({ enum: ['chat.completion'] }) readonly object!: 'chat.completion';
  @ApiCount() readonly created!: number;
  @ApiProperty() readonly model!: string;
  @ApiProperty({ type: [ChoiceDto] }) readonly choices!: ChoiceDto[];
  @ApiProperty({ description: "The whole turn's tokens, given in the response during which the turn ends." })
  readonly usage!: TokenUsageDto;
}

class ModelDto {
  @ApiProperty() readonly id!: string;
  @ApiProperty({ enum: ['model'] }) readonly object!: 'model';
  @ApiCount() readonly created!: number;
  @ApiProperty() readonly owned_by!: string;
}

export class ModelListDto {
  @ApiProperty({ enum: ['list'] }) readonly object!: 'list';
  @ApiProperty({ type: [ModelDto] }) readonly data!: ModelDto[];
}

class OpenAiErrorDetailDto {
  @ApiProperty() readonly message!: string;
  @ApiProperty() readonly type!: string;
  @ApiProperty({ type: 'string', nullable: true }) readonly param!: string | null;
  @ApiProperty({ type: 'string', nullable: true }) readonly code!: string | null;
}

export class OpenAiErrorDto {
  @ApiProperty() readonly error!: OpenAiErrorDetailDto;
}
