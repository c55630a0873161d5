import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { unavailable } from './error.ts';

export interface Patience {
  /** For one attempt at one call. The SDK's default is to wait for ever. */
  readonly attemptMs: number;
  /** For all the calls of one request. It must fit inside the function's own timeout. */
  readonly requestMs: number;
}

export const PATIENCE: Patience = { attemptMs: 1_500, requestMs: 6_000 };

const THROTTLED = /Throttling|ThroughputExceeded|RequestLimitExceeded/;

export function connect(endpoint: string | undefined, { attemptMs }: Patience = PATIENCE): DynamoDBClient {
  return new DynamoDBClient({
    endpoint,
    maxAttempts: 3,
    requestHandler: { requestTimeout: attemptMs, throwOnRequestTimeout: true },
    cacheMiddleware: true,
  });
}

/** Runs one request's work under its deadline, which also covers a reply that stalls after its headers. */
export async function withDeadline<Result>(
  ms: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), ms);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
  }
}

/** What a failed call means for the caller: trying again may help, unless DynamoDB blamed the call itself. */
export function failureOf(error: unknown): unknown {
  const isOurFault =
    error instanceof Error && '$fault' in error && error.$fault === 'client' && !THROTTLED.test(error.name);
  return isOurFault ? error : unavailable('The database did not answer in time.', error);
}
