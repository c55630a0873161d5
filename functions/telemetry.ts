/** Logs and metrics. An ordinary answer writes nothing: the gateway's access log has it, and lines cost money. */
import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type { Report } from '../shared/http/handler.ts';
import { METRIC_NAMESPACE, type MetricName } from './metric-names.ts';

const serviceName = process.env.AWS_LAMBDA_FUNCTION_NAME ?? 'yendor';
let logger: Logger | undefined;
let metrics: Metrics | undefined;

export function count(metric: MetricName): void {
  metrics ??= new Metrics({ namespace: METRIC_NAMESPACE, serviceName });
  metrics.addMetric(metric, 'Count', 1).publishStoredMetrics();
}

/** A parser's message can quote what it choked on, which may be part of a row; seeds and hashes are all hex. */
function describe(error: unknown): string {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return String((cause instanceof Error && cause.stack) || cause).replace(/[0-9a-f]{8,}/g, '…');
}

export function report({ requestId, route, answer, problem, error }: Report): void {
  if (!problem) {
    if (answer.headers['idempotent-replayed']) count('Replays');
    else if (answer.statusCode === 201) count('SessionsCreated');
    return;
  }
  logger ??= new Logger({ serviceName });
  // Never the detail, which quotes the caller.
  const facts = { requestId, route, status: problem.status, code: problem.code };
  if (problem.status < 500) {
    logger.info('refused', facts);
  } else {
    logger.error('failed', { ...facts, cause: describe(error) });
    count(problem.code === 'unavailable' ? 'Unavailable' : 'InternalErrors');
  }
}
