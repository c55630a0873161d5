/** Many sessions through one instance, whose cache must stop growing. */
import { type Cell, printTable } from '../report.ts';
import { creationOf, DUNGEON, times } from '../rig/play.ts';
import { withRig } from '../rig/rig.ts';
import { spread, sum } from '../rig/turns.ts';

const MARKS = [10_000, 20_000, 50_000, 100_000];
const BATCH = 1_000;

export function measureSessions(): Promise<void> {
  return withRig(async (rig) => {
    const instance = rig.start('Yendor', 'dungeon');
    const ms: number[] = [];
    const rows: Cell[][] = [];
    for (const mark of MARKS) {
      while (ms.length < mark) ms.push(...(await instance.run(times(BATCH, () => creationOf(DUNGEON)))).ms);
      const { heapUsed, rss } = await instance.weigh();
      const ratio = sum(ms) / sum(ms.slice(0, MARKS[0]));
      rows.push([mark, ...spread(ms), sum(ms) / 1000, ratio, heapUsed / 1e6, rss / 1e6]);
    }
    printTable(
      'Sessions created through one instance (target: at most ten times the time, and bounded memory)',
      ['Sessions', 'Median (ms)', '99th (ms)', 'In all (s)', 'Times the first row', 'Heap (MB)', 'Resident (MB)'],
      rows,
    );
  });
}
