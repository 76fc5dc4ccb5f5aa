export interface Family {
  readonly open: string;
  readonly close: string;
}

const tag = (name: string): Family => ({ open: `<${name}>`, close: `</${name}>` });

/** How models mark their reasoning, where the server leaves it in the text. Case does not matter. */
export const FAMILIES: readonly Family[] = [
  tag('think'), // DeepSeek, Qwen, GLM, Phi and most others
  tag('thinking'), // Claude, Nova
  tag('thought'), // EXAONE, Gemini
  tag('reasoning'), // gpt-oss on Bedrock
  tag('seed:think'), // Seed-OSS
  tag('mm:think'), // MiniMax
  { open: '[think]', close: '[/think]' }, // Magistral
  { open: '◁think▷', close: '◁/think▷' }, // Kimi
  { open: '<|start_thinking|>', close: '<|end_thinking|>' }, // Cohere
  { open: '<|begin_of_thought|>', close: '<|end_of_thought|>' }, // OpenThinker
  { open: '<|inner_prefix|>', close: '<|inner_suffix|>' }, // Apertus
  { open: '<|channel>', close: '<channel|>' }, // Gemma
  { open: '<unused94>', close: '<unused95>' }, // MedGemma
  { open: '<|channel|>analysis<|message|>', close: '<|end|>' }, // gpt-oss
  { open: '<|channel|>analysis<|message|>', close: '<|channel|>final<|message|>' },
];

/** What some of them put around the answer. Only the marker itself is dropped. */
export const WRAPPERS: readonly string[] = [
  '<|start_response|>',
  '<|end_response|>',
  '<|start_text|>',
  '<|end_text|>',
  '<|begin_of_solution|>',
  '<|end_of_solution|>',
  '<|start|>assistant',
  '<|channel|>commentary<|message|>',
  '<|end|>',
  '<|return|>',
];
