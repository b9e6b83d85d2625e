// The yardstick: Hono and one SQLite write, as durable as the local backend's, with no sign-in and no rules.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { openDatabase } from '#adapters/sqlite/database.ts';
import { groupCommit } from '#adapters/sqlite/group-commit.ts';

const database = openDatabase(process.argv[2]);
database.exec('CREATE TABLE requests (id TEXT NOT NULL)');
const insert = database.prepare('INSERT INTO requests VALUES (?)');
const commit = groupCommit(database);

const writing = (run) => async (context) => {
  const { data } = await context.req.json();
  await run(() => insert.run(data.requestId).changes === 1);
  return context.json({ result: true });
};

const app = new Hono();
app.post(
  '/single',
  writing((write) => write()),
);
app.post('/grouped', writing(commit));

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log(`http://localhost:${port}`));
