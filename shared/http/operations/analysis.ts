import { odds } from '../../engine/challenge/odds.ts';
import { printOdds } from '../../engine/challenge/printout.ts';
import { printPuzzle, printSolution } from '../../engine/planet/analysis-printout.ts';
import { geometry } from '../../engine/planet/geometry.ts';
import { puzzle } from '../../engine/planet/puzzles/puzzle.ts';
import { solve } from '../../engine/planet/solver/solve.ts';
import { answer } from '../answer.ts';
import type { Operations } from '../handler.ts';
import { readInput } from '../input.ts';
import { ANALYSIS_REQUESTS } from '../requests/analysis.ts';
import { checkRoutes } from './check.ts';

/** These answers are the same in every release. A shared cache must not hand them to callers without a key. */
const CACHEABLE = { 'cache-control': 'public, max-age=86400', vary: 'accept, x-api-key' };

export const analysisOperations: Operations<'analysis'> = {
  check: checkRoutes,

  solve(request) {
    const { route, ...options } = readInput(request, ANALYSIS_REQUESTS.solve);
    return answer(request, solve(route, options), { print: printSolution });
  },

  puzzle(request) {
    const made = puzzle(request.params.seed ?? '', readInput(request, ANALYSIS_REQUESTS.puzzle));
    return answer(request, made, { print: printPuzzle, headers: CACHEABLE });
  },

  geometry(request) {
    readInput(request, ANALYSIS_REQUESTS.geometry);
    return answer(request, geometry(), { headers: CACHEABLE });
  },

  odds: (request) => answer(request, odds(readInput(request, ANALYSIS_REQUESTS.odds)), { print: printOdds }),
};
