/** The route table. API Gateway, the local gateway, the handlers and the OpenAPI document all follow it. */

export const GAME_FUNCTIONS = ['dungeon', 'planet', 'challenge'] as const;
export const FUNCTIONS = [...GAME_FUNCTIONS, 'analysis', 'site'] as const;
export type FunctionName = (typeof FUNCTIONS)[number];

/** Gets what matches no route, so that a 404 is problem+json too. */
export const FALLBACK_FUNCTION: FunctionName = 'site';

export interface Route {
  readonly method: 'GET' | 'POST';
  readonly path: string;
  /** `key` is the API key, where the server has keys; `token` is the session's. */
  readonly needs: 'nothing' | 'key' | 'token';
}

const get = (path: string, needs: Route['needs'] = 'nothing'): Route => ({ method: 'GET', path, needs });
const post = (path: string, needs: Route['needs']): Route => ({ method: 'POST', path, needs });

function sessionRoutes(games: string): Record<'create' | 'read' | 'log' | 'abandon', Route> {
  return {
    create: post(`/v1/${games}`, 'key'),
    read: get(`/v1/${games}/{id}`),
    log: get(`/v1/${games}/{id}/log`),
    abandon: post(`/v1/${games}/{id}/abandon`, 'token'),
  };
}

export const ROUTE_TABLE = {
  dungeon: { ...sessionRoutes('dungeons'), move: post('/v1/dungeons/{id}/moves', 'token') },
  planet: { ...sessionRoutes('planets'), move: post('/v1/planets/{id}/moves', 'token') },
  challenge: {
    ...sessionRoutes('challenges'),
    roll: post('/v1/challenges/{id}/rolls', 'token'),
    pass: post('/v1/challenges/{id}/passes', 'token'),
    list: get('/v1/tables/{table}/challenges'),
  },
  analysis: {
    check: post('/v1/routes/check', 'key'),
    solve: post('/v1/routes/solve', 'key'),
    puzzle: get('/v1/puzzles/{seed}', 'key'),
    geometry: get('/v1/geometry'),
    odds: get('/v1/odds', 'key'),
  },
  site: {
    health: get('/health'),
    openapi: get('/openapi.json'),
    playground: get('/'),
    reference: get('/reference'),
    asset: get('/assets/{file}'),
  },
} as const satisfies Record<FunctionName, Record<string, Route>>;

export type OperationName<Name extends FunctionName> = keyof (typeof ROUTE_TABLE)[Name];

export interface ListedRoute extends Route {
  readonly functionName: FunctionName;
  readonly operation: string;
}

export const ROUTES: readonly ListedRoute[] = FUNCTIONS.flatMap((functionName) =>
  Object.entries<Route>(ROUTE_TABLE[functionName]).map(([operation, route]) => ({ ...route, functionName, operation })),
);

/** What a page on another origin may send and read. */
export const CORS = {
  methods: ['GET', 'POST'],
  requestHeaders: ['accept', 'authorization', 'content-type', 'idempotency-key', 'x-api-key'],
  answerHeaders: ['idempotent-replayed', 'location', 'retry-after', 'yendor-token'],
  maxAgeSeconds: 7_200,
} as const;
