/** dynalite, in memory, as a process of its own: its work is then nobody's processor time or heap. */
import { ensureTable, startDatabase } from '../../infra/local/database.ts';

const { endpoint } = await startDatabase();
await ensureTable(endpoint);

process.on('message', () => process.send?.(endpoint));
process.on('disconnect', () => process.exit());
