import { KEY, Setting, isKey, listOf, secret } from '../setting';

const KEYS = secret(listOf('keys in printable ASCII with no spaces', isKey));

export class KeySettings {
  @Setting('API_KEYS', KEYS, 'Client keys: conversations and the edge routes.')
  readonly client: readonly string[] | undefined = undefined;

  @Setting('ADMIN_KEYS', KEYS, 'Admin keys: everything.')
  readonly admin: readonly string[] | undefined = undefined;

  @Setting('REFLEX_KEYS', KEYS, 'Keys for a stop button or a voice detector: control events only.')
  readonly reflex: readonly string[] | undefined = undefined;

  @Setting('EDGE_SECRET', KEY, 'The secret that edge agents present, or sign their tokens with.')
  readonly edgeSecret: string | undefined = undefined;
}
