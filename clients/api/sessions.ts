/** What every game's sessions can do. */
import type { ActionRequest, Created, LogEntry, LogPage } from '../../shared/http/contract.ts';
import type { Route } from '../../shared/http/routes.ts';
import { newIdempotencyKey } from './request.ts';
import type { Send } from './transport.ts';

/** What it takes to act. A creation's answer is one. */
export interface SessionHandle {
  readonly id: string;
  readonly token: string;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface WriteOptions extends CallOptions {
  /** Random unless given. Give your own to keep a request single across restarts of your program. */
  readonly idempotencyKey?: string;
}

export interface ReadOptions extends CallOptions {
  /** The session as it was then. */
  readonly version?: number;
}

export interface LogOptions extends CallOptions {
  /** Starts after this version instead of at 0. */
  readonly after?: number;
  /** Entries a page. */
  readonly limit?: number;
}

export type Action<Request, Answer> = (
  session: SessionHandle,
  request: Request,
  options?: WriteOptions,
) => Promise<Answer>;

export type PlainAction<Request, Answer> = (
  session: SessionHandle,
  request?: Request,
  options?: WriteOptions,
) => Promise<Answer>;

export interface Sessions<Setup, State> {
  create(setup?: Setup, options?: WriteOptions): Promise<Created<State>>;
  get(id: string, options?: ReadOptions): Promise<State>;
  /** The state as text for people. */
  printout(id: string, options?: ReadOptions): Promise<string>;
  /** Every entry, oldest first, fetching pages as they are needed. */
  log(id: string, options?: LogOptions): AsyncGenerator<LogEntry, void>;
  logPage(id: string, options?: LogOptions): Promise<LogPage>;
  readonly abandon: PlainAction<ActionRequest, State>;
}

type SessionRoutes = Readonly<Record<'create' | 'read' | 'log' | 'abandon', Route>>;

export function actionOn<Request extends object, Answer>(send: Send, route: Route): PlainAction<Request, Answer> {
  return ({ id, token }, request, { signal, idempotencyKey = newIdempotencyKey() } = {}) =>
    send({ route, name: id, token, body: request ?? {}, idempotencyKey, signal });
}

export function sessionsOn<Setup extends object, State>(send: Send, routes: SessionRoutes): Sessions<Setup, State> {
  const logPage = (id: string, { after, limit, signal }: LogOptions = {}): Promise<LogPage> =>
    send({ route: routes.log, name: id, query: { after, limit }, signal });

  return {
    create: (setup, { signal, idempotencyKey = newIdempotencyKey() } = {}) =>
      send({ route: routes.create, body: setup ?? {}, idempotencyKey, signal }),
    get: (id, { version, signal } = {}) => send({ route: routes.read, name: id, query: { version }, signal }),
    printout: (id, { version, signal } = {}) =>
      send({ route: routes.read, name: id, query: { version }, asText: true, signal }),
    async *log(id, options = {}) {
      let { after } = options;
      do {
        const page = await logPage(id, { ...options, after });
        yield* page.entries;
        after = page.next ?? undefined;
      } while (after !== undefined);
    },
    logPage,
    abandon: actionOn(send, routes.abandon),
  };
}
