export interface ContextRequest {
  readonly conversationId: string;
  readonly speaker: string;
  /** Others will read the answer. */
  readonly group: boolean;
  /** Aborts at `CONTEXT_TIMEOUT_MS`, and when the person corrects or cancels the request. */
  readonly signal: AbortSignal;
}

/** What the host application knows of a speaker. There is one only with the `context` option. */
export abstract class FactSource {
  /** Always resolves, in bounded time, with JSON data of bounded size. */
  abstract factsFor(request: ContextRequest): Promise<readonly unknown[]>;
}
