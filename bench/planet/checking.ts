import assert from 'node:assert/strict';
import { routeChecker, type Verdict } from '../../shared/engine/planet/check.ts';
import { solve } from '../../shared/engine/planet/solver/solve.ts';
import { LETTERS, type Steps } from '../../shared/engine/steps.ts';
import { percentile, printTable, timed } from '../report.ts';
import { checkByCoordinates } from './coordinates.ts';
import { diceFor, safeRoute } from './positions.ts';

const ROUTES = 10_000;
const ROUNDS = 9;

/** So many routes out of a sample, each a string of its own, as a request's JSON would give them. */
function batchOf(sample: readonly Steps[], length: number): Steps[] {
  return JSON.parse(JSON.stringify(Array.from({ length }, (_, index) => sample[index % sample.length])));
}

/** The median time of several rounds. The verdicts are read, so that the compiler cannot drop the work. */
function msToCheck(routes: readonly Steps[], check: (route: Steps) => Verdict): number {
  const rounds = Array.from({ length: ROUNDS }, () =>
    timed(() => routes.reduce((tiles, route) => tiles + check(route).tilesVisited, 0)),
  );
  assert.equal(new Set(rounds.map(({ result }) => result)).size, 1);
  return percentile(
    rounds.map(({ ms }) => ms),
    50,
  );
}

export function compareChecking(): void {
  const dice = diceFor('checking');
  const tours: Steps[] = [];
  while (tours.length < 500) {
    const opening = safeRoute(20, dice);
    const { completion } = solve(opening);
    if (completion !== null) tours.push(opening + completion);
  }
  const attempts = Array.from({ length: ROUTES }, () => safeRoute(95, dice) + LETTERS.charAt(dice(4)));
  const check = routeChecker();

  printTable(
    'Checking 10,000 routes against coordinates and a `Set`',
    ['Routes', 'Mean steps', 'Coordinates (ms)', 'Engine (ms)', 'Times faster'],
    Object.entries({ 'Full tours': tours, 'Random safe steps, then a fall': attempts }).map(([kind, sample]) => {
      for (const route of sample) assert.deepEqual(check(route), checkByCoordinates(route));
      const routes = batchOf(sample, ROUTES);
      const [plain, engine] = [msToCheck(routes, checkByCoordinates), msToCheck(routes, check)];
      return [kind, routes.join('').length / ROUTES, plain, engine, plain / engine];
    }),
  );
  printTable(
    'Checking ten times as many full tours',
    ['Routes', 'ms', 'ns a step'],
    [ROUTES, 10 * ROUTES, 100 * ROUTES].map((length) => {
      const ms = msToCheck(batchOf(tours, length), check);
      return [length, ms, (ms * 1e6) / (length * 95)];
    }),
  );
}
