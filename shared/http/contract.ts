/** The API's requests and answers as types, for clients. Types only: importing this loads nothing. */
import type { ChallengeSetup, ChallengeTypes, Roll, RollInput, ShownRules } from '../engine/challenge/types.ts';
import type { Level as DungeonLevel } from '../engine/dungeon/level.ts';
import type { Stamp, Status } from '../engine/game.ts';
import type { MoveRecord } from '../engine/moves.ts';
import type { Keys, StepsInput } from '../engine/steps.ts';

export type { Odds, OddsQuery } from '../engine/challenge/odds.ts';
export type { ChallengeState } from '../engine/challenge/types.ts';
export type { DungeonMoveAnswer, DungeonSetup, DungeonState } from '../engine/dungeon/game.ts';
export type { RouteOptions, Verdict } from '../engine/planet/check.ts';
export type { PlanetMoveAnswer, PlanetSetup, PlanetState } from '../engine/planet/game.ts';
export type { Geometry } from '../engine/planet/geometry.ts';
export type { Level, Puzzle } from '../engine/planet/puzzles/puzzle.ts';
export type { CheckResult } from '../engine/planet/results.ts';
export type { Solution, SolveOptions } from '../engine/planet/solver/solve.ts';
export type { Problem, ProblemCode } from './problem.ts';

/** Only a creation's answer shows the token. */
export type Created<State> = State & { readonly token: string };

export interface ActionRequest {
  /** Refuses the action, with `version_conflict`, unless the session is at this version. */
  readonly expectedVersion?: number;
}

export interface PlanetMoveRequest extends ActionRequest {
  readonly moves: StepsInput;
  readonly keys?: Keys;
}

export interface DungeonMoveRequest extends PlanetMoveRequest {
  /** `false` leaves the frames out of the answer. */
  readonly frames?: boolean;
}

export interface ChallengeRequest extends ChallengeSetup {
  /** Rolls the challenge to its end in the same request. */
  readonly finish?: boolean;
}

export interface RollRequest extends RollInput, ActionRequest {}

export interface PassRequest extends ActionRequest {
  readonly actor: string;
}

/** Version 0 shows how its game began: the level, the missing tiles, or the rules and the commitment. */
interface CreateRecord extends Partial<DungeonLevel> {
  readonly action: 'create';
  readonly missing?: readonly number[];
  readonly rules?: ShownRules;
  readonly commitment?: string;
  /** Of a challenge that was created with `finish`. */
  readonly rolls?: readonly Roll[];
}

export type LogEntry = Stamp & (CreateRecord | MoveRecord | ChallengeTypes['record'] | { readonly action: 'abandon' });

export interface LogPage {
  readonly entries: readonly LogEntry[];
  /** The next page's `after`. */
  readonly next: number | null;
}

export interface TableEntry {
  readonly id: string;
  readonly title: string | null;
  readonly status: Status;
  readonly createdAt: string;
}

export interface TablePage {
  readonly challenges: readonly TableEntry[];
  /** The next page's `cursor`. */
  readonly next: string | null;
}
