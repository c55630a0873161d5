import { afterAll, beforeAll } from 'vitest';
import { ensureTable, startDatabase } from '../../infra/local/database.ts';

/** An embedded database for one test file. Its `endpoint` is there once the tests run. */
export function useDatabase() {
  const database = {};
  beforeAll(async () => {
    Object.assign(database, await startDatabase());
    await ensureTable(database.endpoint);
  });
  afterAll(() => database.stop());
  return database;
}
