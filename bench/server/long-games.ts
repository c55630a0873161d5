/** Whether a move gets dearer with what is behind it (a long log) or in its answer (exact odds). */
import { type Cell, printTable } from '../report.ts';
import { challengeOf, DUNGEON, moveOf, movesOf, sit } from '../rig/play.ts';
import { type Rig, withRig } from '../rig/rig.ts';
import { median, spread, takeTurns } from '../rig/turns.ts';

type Turn = (round: number) => Promise<readonly number[]>;

async function compare(name: string, rounds: number, turns: readonly [Turn, Turn]): Promise<Cell[]> {
  const lanes = await takeTurns(turns, rounds, (turn, round) => turn(round));
  const [ms = [], against = []] = lanes.map((lane) => lane.flat());
  return [name, ...spread(ms), ...spread(against), median(ms) / median(against)];
}

async function compareSteps(rig: Rig): Promise<Cell[]> {
  const [rounds, steps] = [50, 4];
  const instance = rig.start('Yendor', 'dungeon');
  const old = await sit(instance, DUNGEON);
  const played = DUNGEON.length - rounds * steps;
  await instance.run(movesOf(old, played));
  return compare("A dungeon's last 200 steps, against its first 4", rounds, [
    async (round) => {
      await sit(instance, DUNGEON); // so that both turns come straight after the same work
      return (await instance.run(movesOf(old, steps, played + round * steps))).ms;
    },
    async () => (await instance.run(movesOf(await sit(instance, DUNGEON), steps))).ms,
  ]);
}

async function compareOdds(rig: Rig): Promise<Cell[][]> {
  const [creator, instance] = [rig.start('Yendor', 'challenge'), rig.start('Yendor', 'challenge')];
  const playThrough = (hidden: boolean) => async (): Promise<readonly number[]> =>
    (await instance.run(movesOf(await sit(instance, challengeOf(100, { hidden })), 100))).ms;
  await takeTurns([playThrough(false), playThrough(true)], 4, (turn) => turn());
  const warm = await compare('A roll in a 100-and-100 challenge with odds, against hidden', 8, [
    playThrough(false),
    playThrough(true),
  ]);

  // An instance keeps 32 tables of odds, so going round 76 sets of rules makes every one new to it.
  const rollOnce =
    (hidden: boolean) =>
    async (round: number): Promise<readonly number[]> => {
      const rules = { hidden, difficulty: 2 + (round % 19), failures: 100 - (Math.floor(round / 19) % 4) };
      return (await instance.run([moveOf(await sit(creator, challengeOf(100, rules)), 0)])).ms;
    };
  const fresh = await compare('The same, on first sight of the challenge and its rules', 76, [
    rollOnce(false),
    rollOnce(true),
  ]);
  return [warm, fresh];
}

export function measureLongGames(): Promise<void> {
  return withRig(async (rig) =>
    printTable(
      'Long games, in ms a move',
      ['Comparison', 'Median', '99th', 'Against: median', 'Against: 99th', 'Ratio of medians'],
      [await compareSteps(rig), ...(await compareOdds(rig))],
    ),
  );
}
