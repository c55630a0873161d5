import { createServer, request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../infra/local/listen.ts';

/** Stands for "from the start" as the key after an empty first page. The proxy takes it out again. */
const NOWHERE = { id: { S: 'nowhere' }, version: { N: '0' } };

const serverError = { status: 500, body: '{"__type":"com.amazonaws.dynamodb.v20120810#InternalServerError"}' };

/** Each gives the reply to send, or nothing after dealing with the connection itself. */
const FAULTS = {
  none: ({ forward }) => forward(),
  lostRequest: ({ response }) => void response.destroy(),
  lostReply: ({ forward, response }) => forward().then(() => void response.destroy()),
  silence: () => {},
  stalledReply: ({ response }) => void response.writeHead(200, { 'content-length': 100 }).write('{'),
  delay: ({ forward, delayMs }) => sleep(delayMs).then(() => forward()),
  throttle: () => ({
    status: 400,
    body: '{"__type":"com.amazonaws.dynamodb.v20120810#ProvisionedThroughputExceededException"}',
  }),
  errorBefore: () => serverError,
  errorAfter: ({ forward }) => forward().then(() => serverError),
  garbledReply: ({ forward }) =>
    forward().then(({ body }) => ({ status: 200, body: body.replace(/(Seed\\":\\")/, '$1"') })),
  shortPage: ({ forward }) => forward({ Limit: 2 }),
  emptyPage: ({ input }) => ({
    status: 200,
    body: JSON.stringify({ Items: [], Count: 0, LastEvaluatedKey: input.ExclusiveStartKey ?? NOWHERE }),
  }),
  /** Not a fault of any database: it breaks the protocol, to see that tests notice. */
  noCondition: ({ forward }) => forward({ ConditionExpression: undefined, ExpressionAttributeValues: undefined }),
};

/** A loopback proxy in front of a database. `proxy.choose(operation)` names the fault for each call. */
export async function startDatabaseProxy(target) {
  const proxy = { calls: [], choose: () => 'none', delayMs: () => 50 };
  const underWay = new Set();

  async function handle(request, response) {
    const operation = request.headers['x-amz-target'].split('.')[1];
    const input = JSON.parse(await text(request));
    if (input.ExclusiveStartKey?.id.S === NOWHERE.id.S) input.ExclusiveStartKey = undefined;
    const forward = (changes) =>
      new Promise((resolve, reject) => {
        const { 'content-length': _, ...headers } = request.headers;
        httpRequest(target, { method: 'POST', headers }, async (reply) => {
          resolve({ status: reply.statusCode, body: await text(reply) });
        })
          .on('error', reject)
          .end(JSON.stringify({ ...input, ...changes }));
      });
    const fault = proxy.choose(operation);
    proxy.calls.push({ operation, fault });
    const reply = await FAULTS[fault]({ forward, input, response, delayMs: proxy.delayMs() });
    if (reply) response.writeHead(reply.status, { 'content-type': 'application/x-amz-json-1.0' }).end(reply.body);
  }

  const server = createServer((request, response) => {
    const work = handle(request, response)
      .catch(() => response.destroy())
      .finally(() => underWay.delete(work));
    underWay.add(work);
  });
  proxy.endpoint = await listen(server);
  /** Waits for delayed calls, which may land long after their callers gave up. */
  proxy.settle = () => Promise.all(underWay);
  /** Applies these faults to the next calls of one operation, in order. */
  proxy.plan = (operation, ...faults) => {
    proxy.choose = (called) => (called === operation && faults.shift()) || 'none';
  };
  proxy.stop = async () => {
    await proxy.settle();
    server.close();
    server.closeAllConnections();
  };
  return proxy;
}
