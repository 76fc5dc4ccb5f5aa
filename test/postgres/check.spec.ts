import { openDatabase } from '../../src/store/database';
import { useCheck } from '../support/check';
import { ScratchDatabase } from '../support/postgres';

const rig = useCheck();
let database: ScratchDatabase;
beforeEach(async () => (database = await ScratchDatabase.create()));
afterEach(() => database.drop());

const lineFor = async (url: string) =>
  (await rig.check({ OPENAI_BASE_URL: undefined, DATABASE_URL: url })).line('database');

describe('the database line of a check', () => {
  it('passes an empty database, and leaves it empty', async () => {
    expect(await lineFor(database.url)).toMatch(/^ok: .*will be set up/);
    expect(await database.query("select tablename from pg_tables where schemaname = 'public'")).toEqual([]);
  });

  it('passes one that is migrated', async () => {
    await (await openDatabase(database.url)).destroy();
    expect(await lineFor(database.url)).toMatch(/^ok: .*is up to date/);
  });

  it('fails one that is missing, gives the user no rights, or is read-only', async () => {
    expect(await lineFor(`${database.url}_none`)).toMatch(/^FAIL: .*does not exist/);
    await database.query('revoke create on schema public from public');
    expect(await lineFor(`${database.url}?options=-c%20role%3Dpg_monitor`)).toMatch(
      /^FAIL: .*may not create tables/,
    );
    await database.query(`alter database ${database.name} set default_transaction_read_only = on`);
    expect(await lineFor(database.url)).toMatch(/^FAIL: .*read-only/);
  });
});
