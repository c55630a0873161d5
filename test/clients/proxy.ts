import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A loopback proxy in front of `target` that spoils one request for each of `faults`, in order, and passes the rest.
 * A fault is an answer of its own, `{ status, headers, body }`, or what happens to the server's real answer: it is
 * `dropped`, `cut` half way, or `withheld` on an open connection.
 */
export async function startProxy(target, faults = [], { basePath = '' } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const { method, url, headers } = request;
    const fault = faults[requests.length];
    requests.push({ method, url, headers });
    if (fault?.status) return response.writeHead(fault.status, fault.headers).end(fault.body);
    if (!url.startsWith(`${basePath}/`)) return response.writeHead(404).end();

    const options = { method, headers: { ...headers, host: new URL(target).host } };
    const upstream = forward(target + url.slice(basePath.length), options, async (answer) => {
      const body = Buffer.concat(await answer.toArray());
      if (fault === 'withheld') return;
      if (fault === 'dropped') return response.destroy();
      response.writeHead(answer.statusCode, answer.headers);
      if (fault === 'cut') response.write(body.subarray(0, body.length >> 1), () => response.destroy());
      else response.end(body);
    });
    request.pipe(upstream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}${basePath}`, requests, close };
}
