import { ENGLISH, type SentenceKey, type Sentences, type Wording } from '../../../config/sentences';
import { ASK_SKILL_ID, type SkillRequest } from '../../skills/skill';

/** Arguments that are absent or empty are left out. */
export function call(skillId: string, args: Record<string, string | undefined> = {}): SkillRequest {
  return { skillId, arguments: Object.fromEntries(Object.entries(args).filter(([, value]) => value)) };
}

/** The detail that a question asks for, and the calls that its answer completes. */
export interface Awaited {
  /** `name` is a new list's, `subject` a reminder's, `half` is a.m. or p.m., and `length` a timer's. */
  readonly missing:
    'list' | 'name' | 'item' | 'subject' | 'when' | 'alarm' | 'half' | 'length' | 'location' | 'fact';
  readonly calls: readonly SkillRequest[];
  /** The next message came before the question went out, so a "yes" in it is no answer. */
  readonly unasked?: boolean;
}

export interface LocalCall extends SkillRequest {
  readonly awaits?: Awaited;
  /** Words a question in any language. `arguments` has the English, until `inLanguage` replaces it. */
  readonly wording?: Wording;
}

export function ask(
  question: SentenceKey | Wording,
  missing?: Awaited['missing'],
  calls: readonly SkillRequest[] = [],
): LocalCall {
  const wording: Wording = typeof question === 'string' ? (sentences) => sentences.say(question) : question;
  return {
    ...call(ASK_SKILL_ID, { question: wording(ENGLISH) }),
    wording,
    ...(missing && { awaits: { missing, calls } }),
  };
}

export function inLanguage(request: LocalCall, sentences: Sentences): LocalCall {
  return request.wording ? { ...request, arguments: { question: request.wording(sentences) } } : request;
}
