import { Injectable } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import { sentencesOf } from '../../agent/profile';
import { Profiles } from '../../agent/profiles';
import { GUEST } from '../../reflex/inputs';
import type { Conversation } from '../conversation';
import type { InboundMessage } from '../inbound-event';
import { LogTail } from '../log/log-tail';

const MAX_BUBBLES_SEARCHED = 500;
const TAPBACK =
  /^(Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted [^“"]{1,40} to|Removed [^“"]{1,40} from) [“"](.+)[”"]$/su;

const plain = (text: string): string => text.normalize().replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

/** Reads a reaction that a messenger has turned into text, such as `Liked “It is snowing.”`. */
@Injectable()
export class Tapbacks {
  constructor(
    private readonly tail: LogTail,
    private readonly edge: EdgeSettings,
    private readonly profiles: Profiles,
  ) {}

  looksLikeOne({ text }: InboundMessage): boolean {
    return TAPBACK.test(text.trim());
  }

  /** Undefined unless it quotes one of our bubbles: `Loved “Dune”` is an ordinary message. */
  async read(
    conversation: Conversation,
    { text, speaker = GUEST }: InboundMessage,
  ): Promise<'nod' | 'yes' | undefined> {
    const [, verb, words = ''] = TAPBACK.exec(text.trim()) ?? [];
    const quote = plain(words);
    const start = /^(.+?) ?(?:…|\.\.\.)$/.exec(quote)?.[1];
    const bubbles = await this.tail.last(conversation.id, ['bubble'], MAX_BUBBLES_SEARCHED);
    const matches = (text: string): boolean =>
      plain(text) === quote || Boolean(start && plain(text).startsWith(start));
    const quoted = bubbles.filter(({ text }) => matches(text));
    if (quoted.length === 0) return this.unlogged(conversation).some(matches) ? 'nod' : undefined;

    const pending = conversation.turn?.approvals.pending;
    const asked = pending?.policy === 'confirm' && conversation.lane.controller.handoff?.speaker === speaker;
    const question = asked && quoted.find(({ bubble_id }) => bubble_id === pending.bubbleId);
    // A shortened quote may be of another question that begins the same way.
    const certain = question && quoted.every(({ text }) => text === question.text);
    return certain && (verb === 'Liked' || verb === 'Loved') ? 'yes' : 'nod';
  }

  /** An edge response can hold these without their being logged, in the language of whoever it answered. */
  private unlogged({ profile }: Conversation): string[] {
    return [...new Set([profile, this.profiles.base])].flatMap((each) =>
      [...each.packs.keys()].flatMap((language) => {
        const sentences = sentencesOf(each, language);
        return [this.edge.holdingLine ?? sentences.say('holding_line'), sentences.say('sorry')];
      }),
    );
  }
}
