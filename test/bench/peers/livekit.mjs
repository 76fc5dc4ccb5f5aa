import { initializeLogger, llm, voice } from '@livekit/agents';
import { LLM } from '@livekit/agents-plugin-openai';
import { API_KEY, INSTRUCTIONS, MODEL } from './job.mjs';

export function connect(baseURL, offered) {
  initializeLogger({ pretty: false, level: 'error' });
  const model = new LLM({ model: MODEL, baseURL, apiKey: API_KEY });
  const tools = Object.fromEntries(offered.map(({ name, ...one }) => [name, llm.tool(one)]));

  // A text session, with no room and no audio.
  return async () => {
    let onText;
    const session = new voice.AgentSession({
      llm: model,
      vad: null,
      turnHandling: { turnDetection: 'manual' },
    });
    session.output.transcription = {
      captureText: async (piece) => onText(piece.text ?? piece),
      flush() {},
      onAttached() {},
      onDetached() {},
    };
    await session.start({ agent: new voice.Agent({ instructions: INSTRUCTIONS, tools }), record: false });
    return {
      async ask(userInput, listener, signal) {
        onText = listener;
        signal.addEventListener('abort', () => session.interrupt());
        await session.generateReply({ userInput }).waitForPlayout();
      },
      close: () => session.close(),
    };
  };
}
