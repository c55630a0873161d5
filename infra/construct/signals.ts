import { type IMetric, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { FilterPattern } from 'aws-cdk-lib/aws-logs';
import { METRIC_NAMESPACE, METRICS, type MetricName } from '../../functions/metric-names.ts';
import { FUNCTIONS, type FunctionName } from '../../shared/http/routes.ts';
import { TABLE } from '../../shared/sessions/table.ts';
import type { Api } from './api.ts';
import type { Functions } from './functions.ts';

/** What the alarms and the dashboard watch, each over five minutes. */
export interface Signals {
  readonly requests: IMetric;
  readonly clientErrors: IMetric;
  readonly serverErrors: IMetric;
  readonly apiThrottles: IMetric;
  readonly medianLatency: IMetric;
  readonly tailLatency: IMetric;
  readonly functionErrors: IMetric;
  readonly functionThrottles: IMetric;
  readonly functionDurations: readonly IMetric[];
  readonly tableThrottles: IMetric;
  readonly tableUnits: readonly IMetric[];
  /** The functions' own counts. */
  readonly counts: readonly IMetric[];
}

/** A count has no data while nothing happens; SUM takes that for 0. Ids must differ within one graph. */
function totalOf(label: string, metrics: readonly IMetric[]): IMetric {
  const prefix = label.toLowerCase().replaceAll(' ', '_');
  const usingMetrics = Object.fromEntries(metrics.map((metric, index) => [`${prefix}_${index}`, metric]));
  return new MathExpression({ label, expression: `SUM([${Object.keys(usingMetrics).join(', ')}])`, usingMetrics });
}

/** An HTTP API counts its 429s among all 4xx, so they are counted from the access log. */
function countThrottles({ httpApi, accessLogs }: Api): IMetric {
  const filter = accessLogs.addMetricFilter('Throttled', {
    filterPattern: FilterPattern.stringValue('$.status', '=', '429'),
    metricNamespace: METRIC_NAMESPACE,
    metricName: 'Throttled',
    dimensions: { ApiId: '$.apiId' },
  });
  return filter.metric({ label: 'API throttles', statistic: 'Sum', dimensionsMap: { ApiId: httpApi.apiId } });
}

export function createSignals(api: Api, functions: Functions, table: ITable): Signals {
  const { httpApi } = api;
  const overFunctions = (label: string, metricOf: (name: FunctionName) => IMetric): IMetric =>
    totalOf(label, FUNCTIONS.map(metricOf));
  const countOf = (metricName: MetricName): IMetric =>
    overFunctions(metricName, (name) => {
      const dimensionsMap = { service: functions[name].functionName };
      return new Metric({ namespace: METRIC_NAMESPACE, metricName, dimensionsMap, statistic: 'Sum' });
    });
  const ofTable = { TableName: table.tableName };
  const ofIndex = { ...ofTable, GlobalSecondaryIndexName: TABLE.index.name };
  const tableThrottles = ['ReadThrottleEvents', 'WriteThrottleEvents'].flatMap((name) =>
    [ofTable, ofIndex].map((dimensionsMap) => table.metric(name, { dimensionsMap, statistic: 'Sum' })),
  );
  return {
    requests: httpApi.metricCount({ label: 'Requests' }),
    clientErrors: httpApi.metricClientError(),
    serverErrors: httpApi.metricServerError(),
    apiThrottles: countThrottles(api),
    medianLatency: httpApi.metricLatency({ statistic: 'p50' }),
    tailLatency: httpApi.metricLatency({ statistic: 'p99' }),
    functionErrors: overFunctions('Function errors', (name) => functions[name].metricErrors()),
    functionThrottles: overFunctions('Function throttles', (name) => functions[name].metricThrottles()),
    functionDurations: FUNCTIONS.map((name) => functions[name].metricDuration({ label: name, statistic: 'p99' })),
    tableThrottles: totalOf('Table throttles', tableThrottles),
    tableUnits: [table.metricConsumedReadCapacityUnits(), table.metricConsumedWriteCapacityUnits()],
    counts: METRICS.map(countOf),
  };
}
