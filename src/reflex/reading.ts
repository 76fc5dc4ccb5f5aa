export type Control = 'message' | 'backchannel' | 'pause' | 'resume' | 'cancel';

export type Tone = 'good_news' | 'bad_news' | 'request' | 'greeting' | 'thanks' | 'neutral';

/** What a text would mean while the agent is busy. The controller decides what it means right now. */
export interface Reading {
  readonly control: Control;
  readonly tone: Tone;
  /** A backchannel that could also answer a question: "yeah" or "ok", but not "mm-hm". */
  readonly agrees: boolean;
  /** The text names the agent. */
  readonly named: boolean;
  /** It only asks whether the agent is still there. */
  readonly presence?: boolean;
}

/** What the reflex lane can have to say. */
export type Reaction = 'good_news' | 'bad_news' | 'request' | 'filler' | 'pause' | 'cancel';
