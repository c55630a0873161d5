import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { type Cell, printTable } from '../report.ts';
import { CONTENDERS, type Contender } from '../rig/contenders.ts';
import { challengeOf, creationOf, moveOf, sit } from '../rig/play.ts';
import { type Instance, type Rig, withRig } from '../rig/rig.ts';
import { median, spread, takeTurns } from '../rig/turns.ts';

const ROUNDS = 40;

/** The largest bundle, and the only first answer that works out odds. */
const SCRIPT = challengeOf(10);

/** `warm` is another instance of the same contender, to set the scene. */
type FirstRequest = (warm: Instance) => Promise<APIGatewayProxyEventV2>;

const FIRST_REQUESTS: Record<string, FirstRequest> = {
  'Create a challenge': async () => creationOf(SCRIPT),
  'Roll in a stored one': async (warm) => moveOf(await sit(warm, SCRIPT), 0),
};

/** From before the process exists until its answer is back. */
async function msToFirstAnswer(rig: Rig, contender: Contender, event: APIGatewayProxyEventV2): Promise<number> {
  const began = performance.now();
  const instance = rig.start(contender, SCRIPT.game);
  await instance.run([event]);
  const ms = performance.now() - began;
  await instance.stop();
  return ms;
}

export function measureColdStarts(): Promise<void> {
  return withRig(async (rig) => {
    const entrants = CONTENDERS.map((contender) => ({ contender, warm: rig.start(contender, SCRIPT.game) }));
    const rows: Cell[][] = [];
    for (const [request, prepare] of Object.entries(FIRST_REQUESTS)) {
      const lanes = await takeTurns(entrants, ROUNDS, async ({ contender, warm }) =>
        msToFirstAnswer(rig, contender, await prepare(warm)),
      );
      const yendorMs = median(lanes[0] ?? []);
      for (const [lane, contender] of CONTENDERS.entries()) {
        const ms = lanes[lane] ?? [];
        rows.push([request, contender, ...spread(ms), lane ? yendorMs / median(ms) : '']);
      }
    }
    printTable(
      'Cold start to first answer (target: at most 1.15 times the floor and 0.8 of the baseline)',
      ['First request', 'Server', 'Median (ms)', '99th (ms)', "Yendor's time to this"],
      rows,
    );
  });
}
