/**
 * The stand-in for Lambda: a function's deployed bundle in a thread of its own. The thread gives it its own
 * environment, and keeps a long count of tours from holding up the games.
 */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Answer } from '../../shared/http/answer.ts';
import type { Handler } from '../../shared/http/handler.ts';
import type { FunctionName } from '../../shared/http/routes.ts';
import { BUNDLE_FILE, bundleFolder, PACKAGE_ROOT } from '../package-paths.ts';

export interface Instance {
  readonly invoke: Handler;
  stop(): Promise<void>;
}

interface Waiting {
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

export function startInstance(name: FunctionName, env: Record<string, string>): Instance {
  const waiting = new Map<string, Waiting>();
  const spawn = (): Worker =>
    new Worker(join(PACKAGE_ROOT, 'dist/infra/local/worker.js'), {
      env,
      execArgv: [],
      workerData: pathToFileURL(join(bundleFolder(name), BUNDLE_FILE)).href,
    })
      .on('message', ({ requestId, answer }: { requestId: string; answer: Answer }) => {
        waiting.get(requestId)?.resolve(answer);
        waiting.delete(requestId);
      })
      .on('error', (error: Error) => {
        // As in Lambda, a crash fails what was under way and the next request gets a new instance.
        worker = undefined;
        for (const { reject } of waiting.values()) reject(error);
        waiting.clear();
      });
  let worker: Worker | undefined = spawn();

  return {
    invoke: (event) =>
      new Promise((resolve, reject) => {
        waiting.set(event.requestContext.requestId, { resolve, reject });
        worker ??= spawn();
        worker.postMessage(event);
      }),
    async stop() {
      await worker?.terminate();
    },
  };
}
