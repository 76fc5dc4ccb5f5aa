import { Body, Header, Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { type Caller, Gate } from '../../authority/gate-rule';
import { Conversations } from '../../conversation/conversations';
import { Clock } from '../../runtime/clock';
import { ConversationId } from '../conversation-id';
import { newBrowserToken } from '../keys/browser-tokens';
import { CurrentCaller } from '../keys/key.guard';
import { ApiRoute, ApiTime, UNAVAILABLE } from '../openapi';
import { unavailable } from '../problem';
import { TwospeedController } from '../twospeed-controller';
import { Field, ForbidUnknownFields, NAME, OptionalField, type Rule } from '../validation/fields';

const MAX_TTL_S = 7 * 86_400;
const TTL: Rule = {
  allowed: `a whole number from 1 to ${MAX_TTL_S}`,
  valid: (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_TTL_S,
  schema: { type: 'integer', minimum: 1, maximum: MAX_TTL_S },
};

@ForbidUnknownFields()
class NewTokenDto {
  @Field(NAME, { description: 'The speaker that the token posts as.', example: 'Ana' }) speaker!: string;
  @OptionalField(TTL, 'An hour by default.') ttl_seconds: number = 3600;
}

class TokenDto {
  @ApiProperty({ description: 'For `Authorization: Bearer`. It cannot be shown again.' }) token!: string;
  @ApiTime() expires_at!: string;
}

@TwospeedController('v1', 'Conversations')
export class TokensController {
  constructor(
    private readonly conversations: Conversations,
    private readonly clock: Clock,
  ) {}

  @Post('conversations/:id/tokens')
  @Header('cache-control', 'no-store')
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute('Make a token for a browser: one speaker, in this conversation', {
    201: TokenDto,
    503: UNAVAILABLE,
  })
  async createToken(
    @ConversationId({ speaks: true }) conversationId: string,
    @Body() { speaker, ttl_seconds }: NewTokenDto,
    @CurrentCaller() caller: Caller,
  ): Promise<TokenDto> {
    const { bearer, hash } = newBrowserToken();
    const expiresAt = this.clock.now() + ttl_seconds * 1000;
    const byAdmin = caller.role === 'admin';
    const failure = await this.conversations.addToken({ hash, conversationId, speaker, byAdmin, expiresAt });
    if (failure) throw unavailable(failure);
    return { token: bearer, expires_at: new Date(expiresAt).toISOString() };
  }
}
