import 'reflect-metadata';
import { execFileSync } from 'node:child_process';
import { StoppedClock, withDatabase } from '../support/authority';
import { ScratchDatabase } from '../support/postgres';
import { TestServer } from '../support/test-server';

/**
 * Prints a small database as SQL, in today's storage format: SQLite's, or with `--postgres` PostgreSQL's. Save both
 * here whenever the format changes.
 */
async function main() {
  const postgres = process.argv.includes('--postgres') ? await ScratchDatabase.create() : undefined;
  const env = {
    SKILLS_REVIEW: 'memory.forget',
    SHARED_LISTS: 'family',
    ...(postgres && { DATABASE_URL: postgres.url }),
  };
  const server = await TestServer.start({ model: false, clock: new StoppedClock(), env });
  const chat = server.chat({ speaker: 'Ana', pace: 'none', timezone: 'Europe/Oslo' }, { id: 'kept' });
  await chat.ask('put figs on my shopping list', { id: 'first' });
  await chat.ask('remind me to water the ferns every Sunday at 9am');
  await server.request('POST', '/edge/message', {
    chat_guid: 'thread',
    text: 'put jam on my shopping list',
    timestamp: 1,
  });
  await chat.say('clear my shopping list');
  await chat.until('approval');
  // Too big for its row, so it is stored whole and then patched.
  const long = server.chat({ speaker: 'Bo', pace: 'none' }, { id: 'long' });
  for (let count = 1; count <= 8; count++) await long.ask(`put nut ${count} on my shopping list`);
  await long.say('clear my shopping list');
  await long.until('approval');
  await server.request('POST', '/v1/conversations/kept/tokens', { speaker: 'Ana' });
  // A review that is aside, in a conversation that staff have.
  const staffed = server.chat({ speaker: 'Cy', pace: 'none' }, { id: 'staffed' });
  await staffed.ask('put kites on the family list');
  await staffed.ask('remember that I like figs');
  await staffed.say('forget that I like figs');
  await staffed.until('approval');
  await server.request('PUT', `${staffed.path}/handover`, { to: 'staff' });
  await server.request('POST', `${staffed.path}/bubbles`, { id: 'hello', text: 'Sam here.', author: 'Sam' });
  await server.app.close();

  if (postgres) printPostgres(postgres);
  else printSqlite(server);
  await server.boot();
  await server.close();
  await postgres?.drop();
}

function printPostgres({ url }: ScratchDatabase) {
  const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', '--no-privileges', url], {
    encoding: 'utf8',
  });
  // Comments, psql's own commands, and settings that other versions of PostgreSQL lack.
  for (const line of dump.split('\n')) if (!/^(--|\\|SET |$)/.test(line)) console.log(line);
}

function printSqlite(server: TestServer) {
  withDatabase(server, (database) => {
    const objects = database.prepare<[], { type: string; name: string; sql: string }>(
      "select type, name, sql from sqlite_master where sql is not null and name != 'sqlite_sequence'",
    );
    for (const { type, name, sql } of objects.all()) {
      console.log(`${sql};`);
      if (type !== 'table') continue;
      const columns = database.prepare(`select * from ${name}`).columns();
      const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
      for (const row of database.prepare<[], string>(`select ${values} from ${name}`).pluck().all()) {
        console.log(`INSERT INTO ${name} VALUES (${row});`);
      }
    }
  });
}

void main();
