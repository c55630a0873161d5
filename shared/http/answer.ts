import type { Problem } from './problem.ts';
import type { Request } from './request.ts';

/** What API Gateway expects back. */
export interface Answer {
  readonly statusCode: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
  readonly isBase64Encoded?: boolean;
}

export interface AnswerOptions<Json> {
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  /** The printout, for those who prefer text. Without one, everyone gets JSON. */
  readonly print?: (json: Json) => string;
}

const USUAL_HEADERS = { 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' };

/** How much `Accept` wants a type: its quality, and as a tie-break how exactly it was named. */
function desire(accept: string, type: string): number {
  const ranges = ['*/*', `${type.split('/')[0]}/*`, type];
  let [exactness, quality] = [-1, 0];
  for (const entry of accept.split(',')) {
    const [range = '', ...parameters] = entry.split(';').map((part) => part.trim());
    if (ranges.indexOf(range) <= exactness) continue;
    exactness = ranges.indexOf(range);
    quality = Number(parameters.find((parameter) => parameter.startsWith('q='))?.slice(2) ?? 1) || 0;
  }
  return quality && quality + exactness / 10_000;
}

/** A tie goes to JSON: axios lists both. */
function prefersText(header = ''): boolean {
  const accept = header.toLowerCase();
  return accept.includes('text/') && desire(accept, 'text/plain') > desire(accept, 'application/json');
}

export function answer<Json>(request: Request, json: Json, options: AnswerOptions<Json> = {}): Answer {
  const print = prefersText(request.headers.get('accept')) ? options.print : undefined;
  return {
    statusCode: options.status ?? 200,
    headers: {
      'content-type': print ? 'text/plain; charset=utf-8' : 'application/json',
      ...USUAL_HEADERS,
      vary: 'accept',
      ...options.headers,
    },
    body: `${print ? print(json) : JSON.stringify(json)}\n`,
  };
}

export function problemAnswer(problem: Problem, extraHeaders: Readonly<Record<string, string>> = {}): Answer {
  const headers = {
    'content-type': 'application/problem+json',
    ...USUAL_HEADERS,
    ...(problem.code === 'unavailable' && { 'retry-after': '1' }),
    ...(problem.code === 'unauthorized' && { 'www-authenticate': 'Bearer realm="yendor"' }),
    ...extraHeaders,
  };
  return { statusCode: problem.status, headers, body: `${JSON.stringify(problem)}\n` };
}
