import { MessagePattern, Payload } from '@nestjs/microservices/decorators';
import { ServerSettings } from '../../config/settings/server';
import { Gate } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import { refuseReserved } from '../edge/conversation-id';
import { HandoverDto, NewBubbleDto, toAnnouncement } from '../edge/staff.dto';
import { TwospeedController } from '../edge/twospeed-controller';
import { readAddressedBody } from './addressed-body';
import { type Incoming, type Settlement, settlementOf } from './messages';

/** Bubbles and handovers from the broker, with a client key's rights. */
@TwospeedController()
export class StaffEventsController {
  constructor(
    private readonly server: ServerSettings,
    private readonly conversations: Conversations,
    private readonly channels: ChannelDirectory,
  ) {}

  @MessagePattern('events.bubble')
  @Gate({ lane: 'deliberative', access: 'broker' })
  async say(@Payload() { body }: Incoming): Promise<Settlement> {
    const [id, bubble] = readAddressedBody(NewBubbleDto, body);
    refuseReserved(this.channels, id, undefined);
    const result = await this.conversations.announce(id, toAnnouncement(bubble, this.server.maxTextChars));
    if (result.kind === 'unavailable') return settlementOf(result);
    return { kind: 'done', response: { bubble_id: result.bubbleId } };
  }

  @MessagePattern('events.handover')
  @Gate({ lane: 'deliberative', access: 'broker' })
  async handOver(@Payload() { body }: Incoming): Promise<Settlement> {
    const [id, { to }] = readAddressedBody(HandoverDto, body);
    refuseReserved(this.channels, id, undefined);
    const failure = await this.conversations.handOver(id, to);
    return failure ? settlementOf(failure) : { kind: 'done', response: { handled_by: to } };
  }
}
