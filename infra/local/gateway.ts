/** The stand-in for API Gateway: it turns HTTP into events for the route's function, and answers into HTTP. */
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type Answer, problemAnswer } from '../../shared/http/answer.ts';
import type { Handler } from '../../shared/http/handler.ts';
import { problemOf } from '../../shared/http/problem.ts';
import { MAX_BODY_BYTES } from '../../shared/http/request.ts';
import { matchRoute } from '../../shared/http/router.ts';
import { CORS, FALLBACK_FUNCTION, type FunctionName } from '../../shared/http/routes.ts';
import { eventOf } from './event.ts';

const CORS_HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': CORS.answerHeaders.join(','),
};

const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': CORS.methods.join(','),
  'access-control-allow-headers': CORS.requestHeaders.join(','),
  'access-control-max-age': String(CORS.maxAgeSeconds),
};

/** Keeps just enough of an oversized body for the function to refuse it, and reads on so the sender hears why. */
async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request) {
    if (length <= MAX_BODY_BYTES) chunks.push(chunk);
    length += chunk.length;
  }
  return length > 0 ? Buffer.concat(chunks) : undefined;
}

async function forward(request: IncomingMessage, handlerOf: (name: FunctionName) => Handler): Promise<Answer> {
  const { method = 'GET', url = '/', headersDistinct } = request;
  const headers = Object.fromEntries(
    Object.entries(headersDistinct).map(([name, all]) => [name, all?.join(',') ?? '']),
  );
  const event = eventOf(method, url, { headers, body: await readBody(request) });
  const { requestId } = event.requestContext;
  const name = matchRoute(method, event.rawPath)?.route.functionName ?? FALLBACK_FUNCTION;
  return handlerOf(name)(event).catch((error: unknown) => {
    console.error(`The ${name} function crashed during request ${requestId}:`, error);
    return problemAnswer(problemOf(error, requestId));
  });
}

export function createGateway(handlerOf: (name: FunctionName) => Handler): Server {
  return createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    try {
      const { statusCode, headers, body, isBase64Encoded } = await forward(request, handlerOf);
      const cors = { ...CORS_HEADERS, ...(request.method === 'OPTIONS' && PREFLIGHT_HEADERS) };
      response.statusCode = statusCode;
      response.setHeaders(new Map(Object.entries({ ...headers, ...(request.headers.origin && cors) })));
      response.end(Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8'));
    } catch {
      // The caller hung up part of the way through its body.
      response.destroy();
    }
  });
}
