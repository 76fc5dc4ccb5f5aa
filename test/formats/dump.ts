import 'reflect-metadata';
import { StoppedClock, withDatabase } from '../support/authority';
import { TestServer } from '../support/test-server';

/** Prints a small database as SQL, in today's storage format. Save one here whenever the format changes. */
async function main() {
  const server = await TestServer.start({ model: false, clock: new StoppedClock() });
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
  await server.app.close();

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
  await server.boot();
  await server.close();
}

void main();
