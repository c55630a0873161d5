import { Duration, Names, Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  CorsHttpMethod,
  type CorsPreflightOptions,
  HttpApi,
  HttpMethod,
  HttpStage,
  LogGroupLogDestination,
  type ThrottleSettings,
} from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { LogGroup } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import { CORS, FALLBACK_FUNCTION, FUNCTIONS, ROUTES } from '../../shared/http/routes.ts';
import type { Functions } from './functions.ts';
import { createLogGroup } from './logs.ts';

interface ApiOptions {
  readonly functions: Functions;
  readonly corsOrigins: readonly string[];
  readonly throttle: ThrottleSettings;
  readonly logRetentionDays: number;
}

export interface Api {
  readonly httpApi: HttpApi;
  readonly stage: HttpStage;
  readonly accessLogs: LogGroup;
}

/** The route and not the path, as a session's id or a gaming table's name lets anyone watch. */
const ACCESS_LOG_FIELDS = {
  requestId: '$context.requestId',
  lambdaRequestId: '$context.integration.requestId',
  apiId: '$context.apiId',
  time: '$context.requestTime',
  ip: '$context.identity.sourceIp',
  method: '$context.httpMethod',
  route: '$context.routeKey',
  status: '$context.status',
  bytes: '$context.responseLength',
  milliseconds: '$context.responseLatency',
  error: '$context.integrationErrorMessage',
};

function corsOf(origins: readonly string[]): CorsPreflightOptions | undefined {
  if (origins.length === 0) return undefined;
  return {
    allowOrigins: [...origins],
    allowMethods: CORS.methods.map((method) => CorsHttpMethod[method]),
    allowHeaders: [...CORS.requestHeaders],
    exposeHeaders: [...CORS.answerHeaders],
    maxAge: Duration.seconds(CORS.maxAgeSeconds),
  };
}

export function createApi(scope: Construct, { functions, corsOrigins, throttle, logRetentionDays }: ApiOptions): Api {
  const httpApi = new HttpApi(scope, 'Api', {
    apiName: Names.uniqueResourceName(scope, { maxLength: 128, separator: '-' }),
    createDefaultStage: false,
    corsPreflight: corsOf(corsOrigins),
    // Its permission must stay scoped to the route: the API-wide one, `*/*/*`, does not match `stage/$default`.
    defaultIntegration: new HttpLambdaIntegration('fallback', functions[FALLBACK_FUNCTION]),
  });
  for (const name of FUNCTIONS) {
    const integration = new HttpLambdaIntegration(name, functions[name], { scopePermissionToRoute: false });
    for (const { method, path } of ROUTES.filter((route) => route.functionName === name)) {
      httpApi.addRoutes({ path, methods: [HttpMethod[method]], integration });
    }
  }
  Validations.of(httpApi).acknowledge({
    id: 'AwsSolutions-APIG4',
    reason: "The functions check the API key and the session's token. Reading needs only the unguessable id.",
  });

  const accessLogs = createLogGroup(scope, 'AccessLogs', logRetentionDays);
  const stage = new HttpStage(scope, 'Stage', {
    httpApi,
    autoDeploy: true,
    throttle,
    accessLogSettings: {
      destination: new LogGroupLogDestination(accessLogs),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG_FIELDS)),
    },
  });
  return { httpApi, stage, accessLogs };
}
