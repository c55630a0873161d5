import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { type Cell, printTable } from '../report.ts';
import { CONTENDERS, type Contender } from '../rig/contenders.ts';
import { challengeOf, creationOf, moveOf, sit } from '../rig/play.ts';
import { type Instance, type Rig, withRig } from '../rig/rig.ts';
import { median, spread, sum, takeTurns } from '../rig/turns.ts';

const ROUNDS = 21;

/** The largest bundle, and the only first answer that works out odds. */
const SCRIPT = challengeOf(10);

/** `warm` is another instance of the same contender, to set the scene. */
type FirstRequest = (warm: Instance) => Promise<APIGatewayProxyEventV2>;

const FIRST_REQUESTS: Record<string, FirstRequest> = {
  'Create a challenge': async () => creationOf(SCRIPT),
  'Roll in a stored one': async (warm) => moveOf(await sit(warm, SCRIPT), 0),
};

interface ColdStart {
  /** From before the process exists until its answer is back. */
  readonly wholeMs: number;
  /** Loading the bundle and answering: the same without Node's own start, which flatters the slower. */
  readonly ownMs: number;
}

async function startCold(rig: Rig, contender: Contender, event: APIGatewayProxyEventV2): Promise<ColdStart> {
  const began = performance.now();
  const instance = rig.start(contender, SCRIPT.game);
  const { loadMs, ms } = await instance.run([event]);
  const wholeMs = performance.now() - began;
  await instance.stop();
  return { wholeMs, ownMs: loadMs + sum(ms) };
}

/** Within each round, as the machine's speed drifts more than the contenders differ. */
function medianRatio(ms: readonly number[], against: readonly number[]): number {
  return median(ms.map((time, round) => time / (against[round] ?? Number.NaN)));
}

export function measureColdStarts(): Promise<void> {
  return withRig(async (rig) => {
    const entrants = CONTENDERS.map((contender) => ({ contender, warm: rig.start(contender, SCRIPT.game) }));
    const rows: Cell[][] = [];
    for (const [request, prepare] of Object.entries(FIRST_REQUESTS)) {
      const lanes = await takeTurns(entrants, ROUNDS, async ({ contender, warm }) =>
        startCold(rig, contender, await prepare(warm)),
      );
      const timesOf = (lane: number, what: keyof ColdStart): number[] => lanes[lane]?.map((start) => start[what]) ?? [];
      for (const [lane, contender] of CONTENDERS.entries()) {
        const ratioOf = (what: keyof ColdStart): Cell =>
          lane ? medianRatio(timesOf(0, what), timesOf(lane, what)) : '';
        const own = [median(timesOf(lane, 'ownMs')), ratioOf('ownMs')];
        rows.push([request, contender, ...spread(timesOf(lane, 'wholeMs')), ratioOf('wholeMs'), ...own]);
      }
    }
    printTable(
      'Cold start to first answer (target: at most 1.15 times the floor and 0.8 of the baseline)',
      [
        'First request',
        'Server',
        'Median (ms)',
        '99th (ms)',
        "Yendor's time to this",
        "Without Node's start (ms)",
        "Yendor's to this",
      ],
      rows,
    );
  });
}
