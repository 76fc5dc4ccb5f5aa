import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WireBody } from '../../support/scripted-model/model-request';

/** A real server that is running a toy model. */
export interface ModelServer {
  readonly origin: string;
  /** The text that the model was given for a request that the server took, and counted as so many tokens. */
  promptSeen(body: WireBody, promptTokens: number): Promise<string>;
  stop(): Promise<void>;
}

export const MODEL_NAME = 'toy';

export function readTemplate(file: string) {
  return readFileSync(join(__dirname, '../templates', file), 'utf8');
}

export async function postJson(url: string, body: object): Promise<unknown> {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}
