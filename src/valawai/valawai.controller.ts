import { type OnModuleInit } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices/decorators';
import { StartError } from '../../config/settings';
import { BrokerSettings } from '../../config/settings/broker';
import { ServerSettings } from '../../config/settings/server';
import { Gate } from '../authority/gate-rule';
import { TwospeedController } from '../edge/twospeed-controller';
import { BrokerLink } from '../broker/broker-link';
import { LogPublisher } from '../broker/log-publisher';
import { DONE, type Incoming, type Settlement, settlementOf } from '../broker/messages';
import { Conversations } from '../conversation/conversations';
import { Dialogue } from './dialogue';
import { DialogueChannel } from './dialogue-channel';
import { DIALOGUE_ID, Line, Reflection, readBody, writeBody } from './wire';

/** Handles the two VALAWAI routing keys. Our own messages are delivered back to us on both. */
@TwospeedController()
export class ValawaiController implements OnModuleInit {
  constructor(
    private readonly settings: BrokerSettings,
    private readonly server: ServerSettings,
    private readonly conversations: Conversations,
    private readonly dialogue: Dialogue,
    private readonly link: BrokerLink,
    private readonly publisher: LogPublisher,
    private readonly channel: DialogueChannel,
  ) {
    if (settings.dialogueKey === settings.reflectionsKey)
      throw new StartError(['TEXT_INTERFACE_KEY and REFLECTIONS_INTERFACE_KEY must differ']);
  }

  async onModuleInit(): Promise<void> {
    const { address, queuePrefix, exchange, dialogueKey, reflectionsKey } = this.settings;
    if (!address) return;
    await this.publisher.start({
      name: 'valawai',
      conversationId: DIALOGUE_ID,
      render: (event) =>
        event.type === 'reflection' && event.source !== 'peer'
          ? { exchange, key: reflectionsKey, body: writeBody(event) }
          : undefined,
    });
    const routes = new Map([
      [dialogueKey, 'valawai.line'],
      [reflectionsKey, 'valawai.reflection'],
    ]);
    this.link.subscribe({ queue: `${queuePrefix}.valawai`, exchange, ownsExchange: false, routes });
  }

  @MessagePattern('valawai.line')
  @Gate({ lane: 'deliberative', access: 'broker' })
  line(@Payload() incoming: Incoming): Promise<Settlement> {
    if (incoming.sender === 'self') return this.channel.cameBack(incoming);
    return this.dialogue.hear(readBody(Line, incoming.body, this.server.maxTextChars), incoming);
  }

  @MessagePattern('valawai.reflection')
  @Gate({ lane: 'deliberative', access: 'broker' })
  async reflection(@Payload() { sender, body }: Incoming): Promise<Settlement> {
    if (sender === 'self') return DONE;
    const { text } = readBody(Reflection, body, this.server.maxTextChars);
    return settlementOf(await this.conversations.addReflection(DIALOGUE_ID, text, { source: 'peer' }));
  }
}
