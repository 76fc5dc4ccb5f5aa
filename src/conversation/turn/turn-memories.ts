import { Injectable } from '@nestjs/common';
import { SkillPolicy } from '../../authority/skill-policy';
import type { Call } from '../../reasoner/deliberation';
import { within } from '../../runtime/clock';
import { causeOf } from '../../runtime/log';
import { FORGET, RECALL, REMEMBER } from '../../skills/built-in/memory/memory-skills';
import { type Asker, MAX_FACTS, type Memory, MemoryStore } from '../../skills/built-in/memory/memory-store';
import { SkillsRegistry } from '../../skills/skills-registry';
import { isOneTurn } from '../one-turn';
import { audienceOf } from '../state/audience';
import type { Turn } from './turn';

const MAX_READ_MS = 1000;

/** Reads the speaker's memories once for each plan. If the database fails or is slow, the plan goes on with none. */
@Injectable()
export class TurnMemories {
  constructor(
    private readonly store: MemoryStore,
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
  ) {}

  /** @returns the facts for a prompt made now: since the read, one may have been forgotten, or someone have joined. */
  async read(turn: Turn): Promise<() => string[]> {
    const { context, handoff, plan, calls } = turn;
    const { speaker } = handoff;
    const asker = (): Asker => ({
      conversationId: context.id,
      speaker,
      audience: audienceOf(context.state, speaker),
    });
    const memories = this.mayUseMemory(turn) ? await this.load(turn, asker()) : [];
    if (memories.length === 0) return () => [];
    return () => {
      const forgotten = calls.all.filter((call) => call.plan === plan.number).flatMap(forgottenBy);
      const facts = this.store.factsFor(asker(), memories);
      return facts.filter((fact) => !forgotten.includes(fact)).slice(-MAX_FACTS);
    };
  }

  private mayUseMemory({ context, handoff }: Turn): boolean {
    const terms = { profile: context.profile, oneTurn: isOneTurn(context.id) };
    return [REMEMBER, FORGET, RECALL].some((id) => {
      const skill = this.registry.get(id);
      return skill?.keepsMemories && this.policy.for(handoff.speaker, skill, terms) !== 'deny';
    });
  }

  private async load({ context: { clock, log } }: Turn, asker: Asker): Promise<Memory[]> {
    try {
      const memories = await within(clock, MAX_READ_MS, this.store.inScope(asker));
      if (!memories) log.warn({ limitMs: MAX_READ_MS }, 'Memories took too long to read');
      return memories ?? [];
    } catch (error) {
      log.warn({ cause: causeOf(error) }, 'Memories could not be read');
      return [];
    }
  }
}

function forgottenBy({ skillId, result }: Call): unknown[] {
  const facts: unknown = result?.details?.facts;
  return skillId === FORGET && Array.isArray(facts) ? facts : [];
}
