import { causeOf } from '../runtime/log';

/** The database refused a statement, or could not be reached. Trying again later may work. */
export class StorageError extends Error {
  override readonly name = 'StorageError';

  constructor(cause: unknown) {
    super(causeOf(cause), { cause });
  }
}
