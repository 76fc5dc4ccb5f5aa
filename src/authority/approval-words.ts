import type { Sentences } from '../../config/sentences';
import { shorten } from '../runtime/shorten';
import type { ApprovalRequest, ValuesVerdict } from './approval';

// What a person is told of an approval. It is made from records, with no model.

const MAX_QUOTED_VALUES_CHARS = 600;

export function question({ policy, action, inDoubt, values }: ApprovalRequest, sentences: Sentences): string {
  const asks = sentences.say(policy === 'review' ? 'review_question' : 'approval_question', { action });
  const warning = inDoubt && sentences.say('approval_in_doubt');
  return [warning, values && objection(values, sentences), asks].filter(Boolean).join(' ');
}

function objection({ verdict, values }: ValuesVerdict, sentences: Sentences): string | undefined {
  if (verdict === 'clear') return undefined;
  const quoted = values.map((text) => sentences.say('quoted_value', { text })).join(', ');
  return sentences.say(verdict === 'against' ? 'values_against' : 'values_unchecked', {
    values: shorten(quoted, MAX_QUOTED_VALUES_CHARS, sentences),
  });
}

export function reminder({ policy }: ApprovalRequest, sentences: Sentences): string {
  return sentences.say(policy === 'review' ? 'review_nudge' : 'approval_nudge');
}

export function declined(action: string, reason: string | undefined, sentences: Sentences): string {
  return reason === undefined
    ? sentences.say('approval_declined', { action })
    : sentences.say('approval_declined_because', { action, reason });
}
