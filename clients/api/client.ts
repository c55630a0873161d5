import type * as Api from '../../shared/http/contract.ts';
import { ROUTE_TABLE } from '../../shared/http/routes.ts';
import { type Action, actionOn, type CallOptions, type PlainAction, type Sessions, sessionsOn } from './sessions.ts';
import { type ClientOptions, createTransport, type Send } from './transport.ts';

export interface ListOptions extends CallOptions {
  /** A page's `next`. */
  readonly cursor?: string;
  /** Challenges a page. */
  readonly limit?: number;
}

export interface PuzzleOptions extends CallOptions {
  readonly level?: Api.Level;
  readonly generator?: number;
}

export interface Dungeons extends Sessions<Api.DungeonSetup, Api.DungeonState> {
  readonly move: Action<Api.DungeonMoveRequest, Api.DungeonMoveAnswer>;
}

export interface Planets extends Sessions<Api.PlanetSetup, Api.PlanetState> {
  readonly move: Action<Api.PlanetMoveRequest, Api.PlanetMoveAnswer>;
}

export interface Challenges extends Sessions<Api.ChallengeRequest, Api.ChallengeState> {
  readonly roll: PlainAction<Api.RollRequest, Api.ChallengeState>;
  readonly pass: Action<Api.PassRequest, Api.ChallengeState>;
  /** A gaming table's challenges, newest first, fetching pages as they are needed. */
  list(table: string, options?: ListOptions): AsyncGenerator<Api.TableEntry, void>;
  listPage(table: string, options?: ListOptions): Promise<Api.TablePage>;
}

type Steps = Api.PlanetMoveRequest['moves'];

export interface Client {
  readonly dungeons: Dungeons;
  readonly planets: Planets;
  readonly challenges: Challenges;
  checkRoute(route: Steps, options?: Api.RouteOptions & CallOptions): Promise<Api.Verdict>;
  /** In order, with an `error` in place of a route that cannot be read. */
  checkRoutes(routes: readonly Steps[], options?: Api.RouteOptions & CallOptions): Promise<readonly Api.CheckResult[]>;
  solve(route: Steps, options?: Api.SolveOptions & CallOptions): Promise<Api.Solution>;
  puzzle(seed: string | number, options?: PuzzleOptions): Promise<Api.Puzzle>;
  geometry(options?: CallOptions): Promise<Api.Geometry>;
  odds(query: Api.OddsQuery, options?: CallOptions): Promise<Api.Odds>;
  /** Resolves if the server is up. */
  health(options?: CallOptions): Promise<{ readonly status: string }>;
  /** The OpenAPI document. */
  openapi(options?: CallOptions): Promise<Readonly<Record<string, unknown>>>;
}

const { dungeon, planet, challenge, analysis, site } = ROUTE_TABLE;

function challengesOn(send: Send): Challenges {
  const listPage = (table: string, { cursor, limit, signal }: ListOptions = {}): Promise<Api.TablePage> =>
    send({ route: challenge.list, name: table, query: { cursor, limit }, signal });

  return {
    ...sessionsOn(send, challenge),
    roll: actionOn(send, challenge.roll),
    pass: actionOn(send, challenge.pass),
    async *list(table, options = {}) {
      let { cursor } = options;
      do {
        const page = await listPage(table, { ...options, cursor });
        yield* page.challenges;
        cursor = page.next ?? undefined;
      } while (cursor !== undefined);
    },
    listPage,
  };
}

export function createClient(options: ClientOptions): Client {
  const send = createTransport(options);
  return {
    dungeons: { ...sessionsOn(send, dungeon), move: actionOn(send, dungeon.move) },
    planets: { ...sessionsOn(send, planet), move: actionOn(send, planet.move) },
    challenges: challengesOn(send),
    checkRoute: (route, { signal, ...fields } = {}) =>
      send({ route: analysis.check, body: { route, ...fields }, signal }),
    async checkRoutes(routes, { signal, ...fields } = {}) {
      const call = { route: analysis.check, body: { routes, ...fields }, signal };
      return (await send<{ results: readonly Api.CheckResult[] }>(call)).results;
    },
    solve: (route, { signal, ...fields } = {}) => send({ route: analysis.solve, body: { route, ...fields }, signal }),
    puzzle: (seed, { signal, ...query } = {}) => send({ route: analysis.puzzle, name: seed, query, signal }),
    geometry: ({ signal } = {}) => send({ route: analysis.geometry, signal }),
    odds: (query, { signal } = {}) => send({ route: analysis.odds, query, signal }),
    health: ({ signal } = {}) => send({ route: site.health, signal }),
    openapi: ({ signal } = {}) => send({ route: site.openapi, signal }),
  };
}
