/** What the benchmarks say. The scripted model tells from the last message what to do. */
export const SAY = {
  /** Answered with no tool. */
  chat: 'I think I will stay in and read tonight',
  /** Answered after one call to the clock. */
  tool: 'can you check what time it is?',
  /** Every call starts to stream, and never ends. */
  stall: 'can you look into trains to Bergen for me?',
  /** The plan ends at once, and the answer flows for as long as it is wanted. */
  flow: 'can you tell me a long story?',
};

export const ANSWER_PIECES = [
  'That is a fine',
  ' thing to bring up,',
  ' and here is',
  ' my whole',
  ' answer.',
];
export const ANSWER = ANSWER_PIECES.join('');

/** The model name that twospeed's planner asks for. With nothing to call, it gets one word and not the answer. */
export const PLANNER = 'scripted-planner';
