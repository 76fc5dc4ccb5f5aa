import type { OwnSkill } from '../../own-skill';
import { MAX_CHOICES_OFFERED, failed, offerChoices, oneLine, parametersOf, text } from '../skill-parts';
import { factKey, matchFacts } from './match-facts';
import { type Asker, MAX_FACTS, type MemoryStore } from './memory-store';

export const REMEMBER = 'memory.remember';
export const FORGET = 'memory.forget';
export const RECALL = 'memory.recall';

const MAX_FACT_CHARS = 200;
/** Longer than a fact may be, so that the person hears of that limit in plain words, and not from the schema. */
const FACT = parametersOf({ fact: text(1000) }, ['fact']);
const EVERYTHING = /^(?:everything|all) (?:(?:that )?you (?:know|remember) )?about me$/;

const COMMON = {
  defaultPolicy: 'allow',
  detailsForModels: [],
  needsLastingConversation: true,
  keepsMemories: true,
} as const;

export function memorySkills(store: MemoryStore): OwnSkill<object>[] {
  return [rememberSkill(store), forgetSkill(store), recallSkill(store)];
}

async function factsOf(store: MemoryStore, asker: Asker): Promise<string[]> {
  return store.factsFor(asker, await store.inScope(asker));
}

function rememberSkill(store: MemoryStore): OwnSkill<{ fact: string }> {
  return {
    ...COMMON,
    id: REMEMBER,
    description:
      'Keep one short, lasting fact that the person tells of themselves (diet, allergy, family, home), even unasked. Not for tasks or secrets.',
    parameters: FACT,
    effect: 'write',
    describe: ({ fact }, _language, sentences) => sentences.say('action_remember', { fact: oneLine(fact) }),

    async run(args, context, sentences) {
      const fact = oneLine(args.fact);
      if (!factKey(fact)) return failed(sentences.say('remember_what'));
      if (Array.from(fact).length > MAX_FACT_CHARS)
        return failed(sentences.say('fact_too_long', { limit: MAX_FACT_CHARS }));
      context.signal.throwIfAborted();
      const outcome = await store.add(context, fact);
      if (outcome === 'full') return failed(sentences.say('memory_full', { fact, limit: MAX_FACTS }));
      const summary = sentences.say(outcome === 'added' ? 'remembered' : 'already_remembered', { fact });
      return { status: 'success', summary, details: { fact } };
    },
  };
}

function forgetSkill(store: MemoryStore): OwnSkill<{ fact: string }> {
  return {
    ...COMMON,
    id: FORGET,
    description: 'Forget one remembered fact, or "everything about me", if asked or no longer true.',
    parameters: FACT,
    effect: 'write',
    detailsForModels: ['choices'],
    describe: ({ fact }, _language, sentences) => sentences.say('action_forget', { fact: oneLine(fact) }),

    async run(args, context, sentences) {
      const words = oneLine(args.fact);
      if (!words) return failed(sentences.say('forget_what'));
      const known = await factsOf(store, context);
      const all = EVERYTHING.test(factKey(words));
      const { facts, sure } = all ? { facts: known, sure: true } : matchFacts(words, known, context.speaker);
      const [fact = ''] = facts;
      if (!all && facts.length === 0) return failed(sentences.say('forget_not_found', { fact: words }));
      if (!all && (!sure || facts.length > 1)) {
        const choices = facts.map((each) => sentences.quote(each));
        const question = sentences.say('forget_which', { choices: offerChoices(choices, sentences) });
        return { ...failed(question), details: { choices: facts.slice(0, MAX_CHOICES_OFFERED) } };
      }
      context.signal.throwIfAborted();
      await store.remove(context, facts);
      const summary = sentences.say(all ? 'forgotten_all' : 'forgotten', { fact });
      return { status: 'success', summary, details: { facts } };
    },
  };
}

function recallSkill(store: MemoryStore): OwnSkill<object> {
  return {
    ...COMMON,
    id: RECALL,
    description: 'List what is remembered of the person.',
    parameters: parametersOf({}),
    effect: 'read',
    describe: (_args, _language, sentences) => sentences.say('action_recall'),

    async run(_args, context, sentences) {
      const facts = await factsOf(store, context);
      const summary =
        facts.length > 0
          ? sentences.say('recalled', { facts: facts.map((fact) => sentences.quote(fact)).join(', ') })
          : sentences.say('recalled_nothing');
      return { status: 'success', summary, details: { count: facts.length } };
    },
  };
}
