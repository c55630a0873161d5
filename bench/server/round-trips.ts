import { type Cell, printTable } from '../report.ts';
import { CONTENDERS, type Contender } from '../rig/contenders.ts';
import { FLEET_SIZES, playOverFleet } from '../rig/fleet.ts';
import { type Meter, withMeter } from '../rig/meter.ts';
import { DUNGEON, moveOf, sit } from '../rig/play.ts';
import { mean, spread } from '../rig/turns.ts';

async function roundTripsOf(meter: Meter, contender: Contender): Promise<Cell[]> {
  const [creator, other] = [meter.start(contender, DUNGEON.game), meter.start(contender, DUNGEON.game)];
  const seat = await sit(creator, DUNGEON);
  const row: Cell[] = [contender];
  // The creator is current; the other has never seen the game; and then the creator has missed a move.
  for (const [move, instance] of [creator, other, creator].entries()) {
    row.push((await meter.usageOf(instance, moveOf(seat, move))).trips);
  }
  for (const size of FLEET_SIZES) {
    const trips = (await playOverFleet(meter, contender, size)).map((usage) => usage.trips);
    row.push(`${mean(trips).toFixed(2)} (${spread(trips).join(', ')})`);
  }
  return row;
}

export function measureRoundTrips(): Promise<void> {
  return withMeter(async (meter) => {
    const rows: Cell[][] = [];
    for (const contender of CONTENDERS) rows.push(await roundTripsOf(meter, contender));
    printTable(
      'Round trips a move (target: 1 on a current instance, 2 on a new one, 3 on one that is behind)',
      ['Server', 'Current', 'New', 'Behind', ...FLEET_SIZES.map((size) => `Over ${size}: mean (median, 99th)`)],
      rows,
    );
  });
}
