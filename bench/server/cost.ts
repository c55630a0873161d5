import { type Cell, printTable } from '../report.ts';
import type { Contender } from '../rig/contenders.ts';
import { FLEET_SIZES, playOverFleet } from '../rig/fleet.ts';
import { type Meter, type Usage, withMeter } from '../rig/meter.ts';
import { mean } from '../rig/turns.ts';

/** Dollars in us-east-1, for a million of each. */
const PRICES = { gateway: 1, invocation: 0.2, writeUnit: 0.625, readUnit: 0.125, gbSecond: 13.3334, logByte: 0.0005 };

/** What only AWS could measure. The logs are the gateway's access line and Lambda's own lines for an invocation. */
const ASSUMED = { gigabytes: 0.5, ownMs: 3, msARoundTrip: 6, logBytes: 1_000 };

async function costOf(meter: Meter, contender: Contender, size: number): Promise<Cell[]> {
  const usages = await playOverFleet(meter, contender, size);
  const used = (what: keyof Usage): number => mean(usages.map((usage) => usage[what]));
  const seconds = (ASSUMED.ownMs + ASSUMED.msARoundTrip * used('trips')) / 1000;
  const dollars = [
    PRICES.writeUnit * used('writeUnits') + PRICES.readUnit * used('readUnits'),
    PRICES.gateway,
    PRICES.invocation + PRICES.gbSecond * ASSUMED.gigabytes * seconds,
    PRICES.logByte * ASSUMED.logBytes,
  ];
  const total = dollars.reduce((all, part) => all + part);
  const name = contender === 'Yendor' ? `Yendor, ${size === 1 ? '1 instance' : `${size} instances`}` : contender;
  return [name, used('writeUnits'), used('readUnits'), ...[...dollars, total].map((part) => `$${part.toFixed(2)}`)];
}

export function measureCost(): Promise<void> {
  return withMeter(async (meter) => {
    const rows: Cell[][] = [];
    for (const size of FLEET_SIZES) rows.push(await costOf(meter, 'Yendor', size));
    rows.push(await costOf(meter, 'Floor', 1), await costOf(meter, 'Baseline', 1));
    printTable(
      'A million dungeon moves',
      ['Server', 'Write units a move', 'Read units a move', 'DynamoDB', 'Gateway', 'Lambda', 'Logs', 'Total'],
      rows,
    );
  });
}
