import type { Approval, LogEvent } from '../client';

/** Each kind has a mark as well as a colour, so that they differ with NO_COLOR and in a file. */
const LOOKS = {
  person: { mark: '> ', sgr: '1' },
  reflex: { mark: '  ~ ', sgr: '3;35' },
  reply: { mark: '  < ', sgr: '36' },
  notice: { mark: '  ! ', sgr: '33' },
  approval: { mark: '  ? ', sgr: '1;33' },
  step: { mark: '  · ', sgr: '2' },
  /** The program's own words, as opposed to the conversation's. */
  note: { mark: '# ', sgr: '2' },
  error: { mark: '# ', sgr: '31' },
};

export interface Line {
  readonly kind: keyof typeof LOOKS;
  readonly text: string;
}

/** Controls that a terminal would obey, and those that reorder the text around them. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** All output goes through here. Continuation lines are indented, so that text cannot imitate another kind of line. */
export function render({ kind, text }: Line, colour: boolean): string {
  const { mark, sgr } = LOOKS[kind];
  const safe = text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replaceAll('\n', '\n    ');
  return colour ? `\x1b[${sgr}m${mark}${safe}\x1b[0m\n` : `${mark}${safe}\n`;
}

/** @param latencyMs the time since the message that a reflex answers was sent. */
export function lineFor(event: LogEvent, speaker: string, latencyMs?: number): Line | undefined {
  switch (event.type) {
    case 'message': {
      const who = event.speaker === speaker ? '' : `${event.speaker_name ?? event.speaker}: `;
      return { kind: 'person', text: who + event.text };
    }
    case 'bubble':
      if (event.author) return { kind: 'notice', text: `${event.author}: ${event.text}` };
      if (event.kind !== 'reflex')
        return { kind: event.kind === 'notice' ? 'notice' : 'reply', text: event.text };
      return {
        kind: 'reflex',
        text: latencyMs === undefined ? event.text : `${event.text}  (${Math.round(latencyMs)} ms)`,
      };
    case 'skill':
      return { kind: 'step', text: `${event.skill_id}: ${event.status}` };
    case 'approval':
      if (event.state === 'pending') return approvalLine(event, speaker);
      return { kind: 'step', text: `${event.skill_id}: approval ${event.state}` };
    case 'values_check':
      return { kind: 'step', text: `${event.skill_id}: values check ${event.verdict}` };
    case 'handover':
      return { kind: 'step', text: event.to === 'staff' ? 'with staff' : 'back with the agent' };
    case 'turn':
      return event.state === 'cancelled' || event.state === 'paused'
        ? { kind: 'step', text: event.state }
        : undefined;
    default:
      return undefined;
  }
}

export function approvalLine(approval: Approval, speaker: string): Line {
  const who = approval.speaker === speaker ? 'Answer yes or no.' : `Only ${approval.speaker} can answer.`;
  const how = approval.policy === 'review' ? 'With an admin key, /approve or /deny.' : who;
  return {
    kind: 'approval',
    text: `${approval.skill_id} ${JSON.stringify(approval.arguments, null, 2)}\n${how}`,
  };
}
