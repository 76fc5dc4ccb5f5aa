import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { AuditChain } from '../authority/audit-chain';
import { Authority } from '../authority/authority';
import { AnswerReader } from '../authority/read-answer';
import { Reasoner } from '../reasoner/reasoner';
import { MessageReader } from '../reflex/words/message-reader';
import { Phrasebook } from '../reflex/words/phrasebook';
import { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { Metrics } from '../runtime/metrics';
import { SkillsRegistry } from '../skills/skills-registry';
import { Cluster } from '../store/cluster/cluster';
import { ConversationStore } from '../store/conversation-store';
import { ReplyShaper } from './delivery/bubbles/reply-shape';
import { LogFeed } from './log/log-feed';
import { LogTail } from './log/log-tail';

/** The singletons that conversations and turns use. Those are made per id, so Nest cannot inject into them. */
@Injectable()
export class Services {
  readonly hostTimezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  constructor(
    readonly settings: Settings,
    readonly clock: Clock,
    readonly log: Log,
    readonly metrics: Metrics,
    readonly store: ConversationStore,
    readonly cluster: Cluster,
    readonly audit: AuditChain,
    readonly feed: LogFeed,
    readonly tail: LogTail,
    readonly reader: MessageReader,
    readonly phrasebook: Phrasebook,
    readonly shaper: ReplyShaper,
    readonly reasoner: Reasoner,
    readonly authority: Authority,
    readonly answerReader: AnswerReader,
    readonly skills: SkillsRegistry,
  ) {}
}
