import { type Cell, printTable } from '../report.ts';
import { CONTENDERS } from '../rig/contenders.ts';
import { challengeOf, DUNGEON, movesOf, PLANET, type Script, sit } from '../rig/play.ts';
import { type Instance, type Rig, withRig } from '../rig/rig.ts';
import type { Run } from '../rig/runtime.ts';
import { mean, spread, sum, takeTurns } from '../rig/turns.ts';

const MOVES_A_TURN = 95;
const ROUNDS = { warming: 18, measured: 18 };

/** Plays new games from their first move. Creating them is not timed. */
async function playTurn(instance: Instance, script: Script): Promise<Run> {
  const events = [];
  while (events.length < MOVES_A_TURN) {
    events.push(...movesOf(await sit(instance, script), Math.min(script.length, MOVES_A_TURN - events.length)));
  }
  return instance.run(events);
}

async function race(rig: Rig, script: Script): Promise<Cell[][]> {
  const instances = CONTENDERS.map((contender) => rig.start(contender, script.game));
  await takeTurns(instances, ROUNDS.warming, (instance) => playTurn(instance, script));
  const lanes = await takeTurns(instances, ROUNDS.measured, (instance) => playTurn(instance, script));
  const yendorMs = mean(lanes[0]?.flatMap((run) => run.ms) ?? []);
  return CONTENDERS.map((contender, lane) => {
    const runs = lanes[lane] ?? [];
    const ms = runs.flatMap((run) => run.ms);
    const cpuMs = sum(runs.map((run) => run.cpuMs)) / ms.length;
    return [script.game, contender, ...spread(ms), cpuMs, 1000 / mean(ms), lane ? mean(ms) / yendorMs : ''];
  });
}

export async function measureWarmMoves(): Promise<void> {
  const rows: Cell[][] = [];
  for (const script of [DUNGEON, PLANET, challengeOf(10)]) rows.push(...(await withRig((rig) => race(rig, script))));
  printTable(
    'Warm moves (target: at least 0.85 of the floor and 1.7 times the baseline)',
    ['Game', 'Server', 'Median (ms)', '99th (ms)', 'Own CPU (ms)', 'Moves a second', "Yendor's rate to this"],
    rows,
  );
}
