/** The server's figures, as Markdown. Name some sections as arguments to run only those. */
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { NODE } from './rig/child.ts';
import { buildContenders } from './rig/contenders.ts';
import { measureBundles } from './server/bundles.ts';
import { measureColdStarts } from './server/cold.ts';
import { measureCost } from './server/cost.ts';
import { measureLongGames } from './server/long-games.ts';
import { measureRoundTrips } from './server/round-trips.ts';
import { measureScaling } from './server/scaling.ts';
import { measureSessions } from './server/sessions.ts';
import { measureUnits } from './server/units.ts';
import { measureWarmMoves } from './server/warm.ts';

const SECTIONS = new Map<string, () => void | Promise<void>>([
  ['trips', measureRoundTrips],
  ['units', measureUnits],
  ['warm', measureWarmMoves],
  ['cold', measureColdStarts],
  ['bundles', measureBundles],
  ['long', measureLongGames],
  ['scaling', measureScaling],
  ['sessions', measureSessions],
  ['cost', measureCost],
]);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...SECTIONS.keys()];
const unknown = names.find((name) => !SECTIONS.has(name));
if (unknown !== undefined) {
  console.error(`There is no section "${unknown}". Choose from ${[...SECTIONS.keys()].join(', ')}.`);
  process.exit(2);
}

await buildContenders();
const version = execFileSync(NODE, ['--version'], { encoding: 'utf8' }).trim();
console.log(`Node ${version} on ${cpus().length} cores of ${cpus()[0]?.model.trim()}\n`);
for (const name of names) await SECTIONS.get(name)?.();
