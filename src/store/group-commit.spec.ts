import { type Database, openDatabase } from './database';
import { GroupCommit } from './group-commit';
import { StorageError } from './storage-error';
import type { Write } from './tables';

let db: Database;
beforeEach(async () => (db = await openDatabase('sqlite::memory:')));
afterEach(() => db.destroy());

const mark =
  (name: string): Write =>
  (transaction) =>
    transaction.insertInto('bookmarks').values({ name, cursor: 1 }).execute();

it('stores writes that arrive together in one transaction', async () => {
  const group = new GroupCommit(db);
  const transactions = new Set();
  const note: Write = (transaction) => Promise.resolve(transactions.add(transaction));
  await Promise.all([group.run(note), group.run(note), group.run(note)]);
  expect(transactions.size).toBe(1);
  await group.run(note);
  expect(transactions.size).toBe(2);
});

it('rolls back the whole of a write that fails, and stores its neighbours', async () => {
  const group = new GroupCommit(db);
  const failing: Write = (transaction) => mark('b')(transaction).then(() => Promise.reject(new Error('no')));
  const results = await Promise.allSettled([mark('a'), failing, mark('c')].map((write) => group.run(write)));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  const stored = await db.selectFrom('bookmarks').select('name').orderBy('name').execute();
  expect(stored).toEqual([{ name: 'a' }, { name: 'c' }]);
});

it('does not try each write again while another process has the file locked', async () => {
  const group = new GroupCommit(db);
  const locked = jest.fn().mockRejectedValue(new StorageError({ code: 'SQLITE_BUSY' }));
  const results = await Promise.allSettled([locked, locked, locked].map((write) => group.run(write)));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
  expect(locked).toHaveBeenCalledTimes(1);
});
