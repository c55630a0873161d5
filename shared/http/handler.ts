/** The boundary: an event goes in and an answer comes out, whatever happens in between. */
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { type Access, requireApiKey } from './access.ts';
import { type Answer, problemAnswer } from './answer.ts';
import { HttpError, type Problem, problemOf } from './problem.ts';
import { bodyOf, decodePart, headersOf, pathOf, queryOf, type Request } from './request.ts';
import { matchRoute, unrouted } from './router.ts';
import type { FunctionName, OperationName } from './routes.ts';

export type Operation = (request: Request) => Answer | Promise<Answer>;

/** One for each of a function's routes, or the compiler objects. */
export type Operations<Name extends FunctionName> = Readonly<Record<OperationName<Name>, Operation>>;

export type Handler = (event: APIGatewayProxyEventV2) => Promise<Answer>;

/** What may be logged of a request. The route is its template, as an id or a table's name lets anyone watch. */
export interface Report {
  readonly requestId: string;
  readonly route: string;
  readonly answer: Answer;
  readonly problem?: Problem;
  readonly error?: unknown;
}

export interface HandlerOptions {
  readonly access: Access;
  readonly report: (report: Report) => void;
}

/** API Gateway adds the CORS headers, but leaves the preflight's status to the `$default` route. */
const PREFLIGHT: Answer = { statusCode: 204, headers: {}, body: '' };

export function createHandler<Name extends FunctionName>(
  name: Name,
  operations: Operations<Name>,
  { access, report }: HandlerOptions,
): Handler {
  const byName: Readonly<Record<string, Operation | undefined>> = operations;

  return async (event) => {
    const { requestId, http } = event.requestContext;
    if (http.method === 'OPTIONS') return PREFLIGHT;
    let route = '$default';
    try {
      const path = pathOf(event);
      // Uptime monitors like HEAD. It reaches only the fallback function, and the gateway drops the body.
      const match = matchRoute(http.method === 'HEAD' ? 'GET' : http.method, path);
      const operation = match?.route.functionName === name && byName[match.route.operation];
      if (!match || !operation) throw unrouted(http.method, path);
      route = `${match.route.method} ${match.route.path}`;

      const headers = headersOf(event);
      if (match.route.needs === 'key') requireApiKey(access, headers.get('x-api-key'));
      const params = Object.fromEntries(
        Object.entries(match.params).map(([param, text]) => [param, decodePart('path', text)]),
      );
      const { method } = match.route;
      const answer = await operation({ method, params, headers, query: queryOf(event), body: bodyOf(event) });
      report({ requestId, route, answer });
      return answer;
    } catch (error) {
      const problem = problemOf(error, requestId);
      const answer = problemAnswer(problem, error instanceof HttpError ? error.headers : {});
      report({ requestId, route, answer, problem, error });
      return answer;
    }
  };
}
