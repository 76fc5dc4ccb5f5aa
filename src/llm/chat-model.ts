import type { Profile } from '../agent/profile';

export interface ToolSpec {
  /** A skill id, dots and all. The client maps it to a name that the wire allows, and back. */
  readonly id: string;
  readonly description: string;
  /** JSON Schema. */
  readonly parameters: Readonly<Record<string, unknown>>;
}

export interface ToolCall {
  /** Never empty, and used by no other call in the request or its result. */
  readonly id: string;
  /** The id of the tool, or the model's own word for it when it named none that was offered. */
  readonly toolId: string;
  /** JSON text as the model wrote it, so perhaps broken; `{}` when it gave none. */
  readonly arguments: string;
  /** Fields that the server put on the call and wants back unchanged. */
  readonly extra?: Readonly<Record<string, unknown>>;
  /** On the first call of a reply: the reasoning that came with it, which only the same model is sent again. */
  readonly reasoning?: { readonly source: string; readonly fields: Readonly<Record<string, unknown>> };
}

export type ChatMessage = (
  | { readonly role: 'system' | 'user' | 'assistant'; readonly text: string }
  /** From twospeed itself, in a form that no person's text can take. Data in it is JSON, one value a line. */
  | { readonly role: 'note'; readonly text: string }
  /** One round of calls. Each carries its result, so a call with none cannot be sent. */
  | { readonly role: 'calls'; readonly calls: readonly (ToolCall & { readonly result: string })[] }
) & {
  /** History, which is left out when there is no room for it. */
  readonly earlier?: boolean;
  /** History is left out in whole turns. */
  readonly turnId?: string;
};

/** A figure stays undefined until the server has reported it. */
export interface Tokens {
  input?: number;
  /** The part of `input` that came from the prompt cache. */
  cachedInput?: number;
  output?: number;
}

/** An amount to add to a total: requests sent, and tokens as far as the server reports them. */
export type Usage = Readonly<Tokens & { calls?: number }>;

export interface ChatRequest {
  /** Chooses the model, and the place in the queue when calls are limited. */
  readonly purpose: 'values' | 'plan' | 'answer' | 'reflection';
  /** Whose model to call. Unset: the deployment's. */
  readonly profile?: Profile;
  /** What stands before the first `earlier` message is always sent. */
  readonly messages: readonly ChatMessage[];
  readonly tools?: readonly ToolSpec[];
  readonly turn?: {
    readonly conversationId: string;
    readonly id: string;
    timeLeftMs(): number;
    /** The call waits for a place, which is not the turn's own time. @returns what ends that wait. */
    queued?(): () => void;
  };
  /** A reply with more visible text than this, and no call begun, is ended there. */
  readonly maxPreambleChars?: number;
  /** Gets visible text as it arrives. After that, a failed request is retried only if `takeBack` succeeds. */
  readonly onText?: (text: string) => void;
  /** Drops what `onText` was given. @returns false if the person has been sent some of it. */
  readonly takeBack?: () => boolean;
  /** Called as each request is sent, and again when its server says what it used. */
  readonly onUsage?: (usage: Usage) => void;
}

export type ModelFailure =
  /** No connection, no first token in time, or still busy or failing after the retries. */
  | 'unreachable'
  | 'tools_unsupported'
  /** The server turned the request down: a wrong key or model name, or no quota. */
  | 'rejected'
  /** The model itself declined. */
  | 'refused'
  /** The stream stalled, broke off, held an error, or ended with nothing usable. */
  | 'broken';

export type ChatResult =
  | { readonly kind: 'completed'; readonly text: string; readonly calls: readonly ToolCall[] }
  | { readonly kind: 'aborted' }
  /** `cause` is for the admin's log: it says what to change, and holds no secret. */
  | { readonly kind: 'failed'; readonly reason: ModelFailure; readonly cause: string };

export abstract class ChatModel {
  abstract readonly configured: boolean;

  /** Always resolves: in bounded time, and at once when `signal` aborts. */
  abstract complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult>;
}

/** A profile may name a server where the deployment has none. */
export function hasModel(model: ChatModel, { settings }: Profile): boolean {
  return model.configured || settings.model.baseUrl !== undefined;
}

/** Marks our calls to the model, so that the OpenAI front can refuse them: each would start a turn that makes more. */
export const MODEL_CALL_HEADER = 'x-twospeed-model-call';

export const MODEL_IS_TWOSPEED = {
  code: 'model_is_twospeed',
  cause: "OPENAI_BASE_URL points at twospeed itself. Set it to the address of a model's server.",
};
