import { initializeLogger, llm, voice } from '@livekit/agents';
import { LLM } from '@livekit/agents-plugin-openai';
import { API_KEY, INSTRUCTIONS, MODEL, clock } from './job.mjs';

export function connect(baseURL) {
  initializeLogger({ pretty: false, level: 'error' });
  const { name, description, schema, execute } = clock;
  const model = new LLM({ model: MODEL, baseURL, apiKey: API_KEY });
  const tools = { [name]: llm.tool({ description, parameters: schema, execute }) };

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
