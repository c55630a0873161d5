/** Judging routes in bulk. `walk` tells more about one route; this allocates nothing but the verdict. */
import { type Keys, LETTERS, parseSteps, type StepsInput } from '../steps.ts';
import { poseAfter, START_POSE, tileOf } from './camera.ts';
import { parseMissing } from './missing.ts';
import { HOLE, START, TILE_COUNT, type Tile } from './tiles.ts';
import type { Cause } from './walk.ts';

export const PLANET_KEYS = 'udlr';

export interface RouteOptions {
  readonly keys?: Keys;
  readonly missing?: readonly Tile[];
}

export interface Verdict {
  readonly alive: boolean;
  /** How many steps were sent, those after a fall too. */
  readonly steps: number;
  readonly fellAtStep: number | null;
  readonly cause: Cause | null;
  readonly tilesVisited: number;
  /** A full tour, survived. */
  readonly complete: boolean;
}

const DIRECTION_BY_CODE = Int8Array.from({ length: 128 }, (_, code) => LETTERS.indexOf(String.fromCharCode(code)));

/** A judge of many routes on one planet. It throws a `Refusal` for a route that it cannot read. */
export function routeChecker({ keys = PLANET_KEYS, missing }: RouteOptions = {}): (route: StepsInput) => Verdict {
  const absent = parseMissing(missing);
  const tiles = TILE_COUNT - absent.length;
  // A tile is gone if it is marked with this route's number or more, so nothing is cleared between routes.
  const goneSince = new Float64Array(TILE_COUNT);
  for (const tile of [START, ...absent]) goneSince[tile] = Number.POSITIVE_INFINITY;
  let routes = 0;

  return (route) => {
    const letters = parseSteps(route, keys);
    const steps = letters.length;
    const mark = ++routes;
    let pose = START_POSE;
    for (let step = 1; step <= steps; step++) {
      pose = poseAfter(pose, DIRECTION_BY_CODE[letters.charCodeAt(step - 1)]!);
      if (pose === HOLE || goneSince[tileOf(pose)]! >= mark) {
        const cause = pose === HOLE ? 'hole' : 'vanished';
        return { alive: false, steps, fellAtStep: step, cause, tilesVisited: step, complete: false };
      }
      goneSince[tileOf(pose)] = mark;
    }
    const tilesVisited = steps + 1;
    return { alive: true, steps, fellAtStep: null, cause: null, tilesVisited, complete: tilesVisited === tiles };
  };
}

export function checkRoute(route: StepsInput, options?: RouteOptions): Verdict {
  return routeChecker(options)(route);
}
