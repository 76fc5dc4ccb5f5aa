import { type OnModuleInit } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices/decorators';
import { BrokerSettings } from '../../config/settings/broker';
import { ServerSettings } from '../../config/settings/server';
import { Profiles } from '../agent/profiles';
import { Gate } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import { refuseReserved, whyReserved } from '../edge/conversation-id';
import { EventDto, fromDevice, toInboundEvent } from '../edge/event.dto';
import { HandoverDto, NewBubbleDto, toAnnouncement } from '../edge/staff.dto';
import { TwospeedController } from '../edge/twospeed-controller';
import { readAddressedBody } from './addressed-body';
import { BrokerLink } from './broker-link';
import { type Incoming, LATER, type Settlement, refused, settlementOf } from './messages';
import { LogPublisher } from './log-publisher';
import { withPacket } from './nest-packets';
import { ReturnedNotices } from './returned-notices';

/** Handles the events queue: what the routes for events, bubbles and handovers take, with a client key's rights. */
@TwospeedController()
export class NativeEventsController implements OnModuleInit {
  constructor(
    private readonly settings: BrokerSettings,
    private readonly server: ServerSettings,
    private readonly conversations: Conversations,
    private readonly channels: ChannelDirectory,
    private readonly profiles: Profiles,
    private readonly link: BrokerLink,
    private readonly publisher: LogPublisher,
    private readonly returnedNotices: ReturnedNotices,
  ) {}

  async onModuleInit(): Promise<void> {
    const { address, events, queuePrefix, eventsExchange: exchange } = this.settings;
    if (!address || !events) return;
    await this.publisher.start({
      name: 'events',
      conversationId: null,
      render: (event) => withPacket({ exchange, key: `out.${event.type}`, body: event }),
    });
    const routes = new Map([
      ['in', 'events.in'],
      ['in.bubble', 'events.bubble'],
      ['in.handover', 'events.handover'],
      ['out.bubble', 'events.returned'],
    ]);
    this.link.subscribe({
      queue: `${queuePrefix}.events`,
      exchange,
      ownsExchange: true,
      speaksNest: true,
      routes,
    });
  }

  @MessagePattern('events.in')
  @Gate({ lane: 'deliberative', access: 'broker' })
  async post(@Payload() { body }: Incoming): Promise<Settlement> {
    const [id, event] = readAddressedBody(EventDto, body);
    const inbound = toInboundEvent(event, this.server.maxTextChars, this.profiles);
    const reserved = this.channels.isReserved(id);
    if (inbound.type !== 'message')
      return settlementOf(await this.conversations.post(id, reserved ? fromDevice(inbound) : inbound));
    if (reserved) return refused(whyReserved(id));
    const readThrough = await this.returnedNotices.readThrough(id).catch(() => undefined);
    if (readThrough === undefined) return LATER;
    return settlementOf(await this.conversations.post(id, { ...inbound, readThrough }));
  }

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

  @MessagePattern('events.returned')
  @Gate({ lane: 'deliberative', access: 'broker' })
  returned(@Payload() incoming: Incoming): Promise<Settlement> {
    return this.returnedNotices.cameBack(incoming);
  }
}
