import { KEY, Setting, isKey, listOf, secret } from '../setting';

const KEYS = secret(listOf('keys in printable ASCII with no spaces', isKey));

export class KeySettings {
  @Setting('API_KEYS', KEYS, 'Client keys, for the conversation and edge routes.')
  readonly client: readonly string[] | undefined = undefined;

  @Setting('ADMIN_KEYS', KEYS, 'Admin keys, for every route.')
  readonly admin: readonly string[] | undefined = undefined;

  @Setting('REFLEX_KEYS', KEYS, 'Keys that may post only control events, as for a stop button.')
  readonly reflex: readonly string[] | undefined = undefined;

  @Setting('EDGE_SECRET', KEY, 'The secret that edge agents present or sign their tokens with.')
  readonly edgeSecret: string | undefined = undefined;
}
