import { randomUUID } from 'node:crypto';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { matchRoute } from '../../shared/http/router.ts';
import { LOOPBACK } from './listen.ts';

export interface Sent {
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Uint8Array | string;
}

/** The payload 2.0 event that API Gateway makes of a request. `target` is the path and the query. */
export function eventOf(method: string, target: string, { headers = {}, body }: Sent = {}): APIGatewayProxyEventV2 {
  const [rawPath = '', rawQueryString = ''] = target.split(/\?(.*)/s);
  const match = matchRoute(method, rawPath);
  const routeKey = match ? `${match.route.method} ${match.route.path}` : '$default';
  const now = new Date();
  return {
    version: '2.0',
    routeKey,
    rawPath,
    rawQueryString,
    headers,
    pathParameters: match?.params,
    requestContext: {
      accountId: 'local',
      apiId: 'local',
      domainName: LOOPBACK,
      domainPrefix: 'local',
      http: { method, path: rawPath, protocol: 'HTTP/1.1', sourceIp: LOOPBACK, userAgent: headers['user-agent'] ?? '' },
      requestId: randomUUID(),
      routeKey,
      stage: '$default',
      time: now.toISOString(),
      timeEpoch: now.getTime(),
    },
    body: body instanceof Uint8Array ? Buffer.from(body).toString('base64') : body,
    isBase64Encoded: body instanceof Uint8Array,
  };
}
