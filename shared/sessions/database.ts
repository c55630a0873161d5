import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { unavailable } from './error.ts';

/** The last call may start after `requestMs` and take three attempts; together they fit in the function's 10 s. */
export interface Patience {
  /** For one attempt at one call. The SDK's default is to wait for ever. */
  readonly attemptMs: number;
  /** For how long a request may start new calls. */
  readonly requestMs: number;
}

export const PATIENCE: Patience = { attemptMs: 1_500, requestMs: 4_000 };

/** A moment on the clock of `performance.now()`. */
export type Deadline = number;

const THROTTLED = /Throttling|ThroughputExceeded|RequestLimitExceeded/;

export function connect(endpoint: string | undefined, { attemptMs }: Patience = PATIENCE): DynamoDBClient {
  return new DynamoDBClient({
    endpoint,
    maxAttempts: 3,
    // `requestTimeout` ends with the reply's headers; `socketTimeout` covers a reply that stalls after them.
    requestHandler: { requestTimeout: attemptMs, throwOnRequestTimeout: true, socketTimeout: attemptMs },
    cacheMiddleware: true,
  });
}

/**
 * Makes one call, unless it is too late. A call under way is waited for and not aborted: the SDK rebuilds its
 * middleware for every call that has an abort signal, and one left running could land when a frozen instance thaws.
 */
export async function call<Result>(deadline: Deadline, send: () => Promise<Result>): Promise<Result> {
  if (performance.now() > deadline) throw unavailable('The database is too slow or too busy.');
  try {
    return await send();
  } catch (error) {
    // Trying again may help, unless DynamoDB blamed the call itself.
    const isOurFault =
      error instanceof Error && '$fault' in error && error.$fault === 'client' && !THROTTLED.test(error.name);
    throw isOurFault ? error : unavailable('The database did not answer in time.', error);
  }
}
