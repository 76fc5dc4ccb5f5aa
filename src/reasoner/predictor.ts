import { Injectable } from '@nestjs/common';
import type { Profile } from '../agent/profile';
import { Authority } from '../authority/authority';
import { answerReaderOf } from '../authority/read-answer';
import { SkillPolicy } from '../authority/skill-policy';
import { withoutAuthority } from '../authority/without-authority';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Brief, Deliberation, PlannedCall } from './deliberation';
import { sureCalls } from './local-planner/sure-calls';

export type Prediction =
  /** Only a greeting or thanks, which needs no planner. */
  | { readonly kind: 'courtesy' }
  /** A read that may run ahead. */
  | { readonly kind: 'read'; readonly call: PlannedCall }
  /** A call that has to wait for the planner, so that a draft would be wasted. */
  | { readonly kind: 'call' }
  | { readonly kind: 'none' };

const NONE: Prediction = { kind: 'none' };

/** Tells from a turn's first message, with no model, what the planner is going to do. */
@Injectable()
export class Predictor {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly authority: Authority,
    private readonly runner: CallRunner,
  ) {}

  predict(turn: Deliberation): Prediction {
    // After a steer or a restart, the words alone no longer say what is left to do.
    if (turn.plan.number > 1 || turn.plan.signal.aborted || turn.calls.all.length > 0) return NONE;
    const brief = turn.brief();
    const [text, ...more] = brief.situation.request;
    if (text === undefined || more.length > 0) return NONE;
    const { profile } = turn;
    if (profile.reader.isAboutSelfHarm(text, brief.language)) return NONE;
    const { planGreetings, readAhead } = profile.settings.turn;
    if (!planGreetings && this.isCourtesy(text, brief, profile)) return { kind: 'courtesy' };

    const [call, ...others] = readAhead ? this.callsFor(text, brief, turn) : [];
    if (!call) return NONE;
    return others.length === 0 && this.authority.isFreeRead(call) ? { kind: 'read', call } : { kind: 'call' };
  }

  private isCourtesy(
    text: string,
    { language, questionOpen, situation, history }: Brief,
    profile: Profile,
  ): boolean {
    const message = history.findLast((entry) => entry.kind === 'message');
    if (questionOpen || situation.answerOnItsWay || message?.replyTo || message?.attachments) return false;
    // "Ok, thanks" can take up an offer that had no question mark.
    return (
      profile.reader.isCourtesy(text, language) && answerReaderOf(profile).read(text, language) !== 'yes'
    );
  }

  /** The first skill whose `predict` matches the message wins. Otherwise the local planner is asked. */
  private callsFor(text: string, { speaker, turnId }: Brief, turn: Deliberation): PlannedCall[] {
    const offered = this.policy.offeredTo(speaker, turn);
    const valid = (toolId: string, json: string): PlannedCall[] => {
      const call = this.runner.prepare({ id: `ahead_${turnId}`, toolId, arguments: json });
      return call.problem ? [] : [call];
    };
    for (const { id } of offered) {
      const json = withoutAuthority(() => this.registry.predict(id, text));
      const own = json === undefined ? [] : valid(id, json);
      if (own.length > 0) return own;
    }
    return sureCalls(text, turn.profile.settings.agent.name)
      .filter(({ skillId }) => offered.some(({ id, source }) => id === skillId && source === 'built_in'))
      .flatMap(({ skillId, arguments: args }) => valid(skillId, JSON.stringify(args)));
  }
}
