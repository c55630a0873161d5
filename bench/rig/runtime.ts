/** The inside of a measured process. Like Lambda, it loads one bundle and hands it events. */
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { Answer } from '../../shared/http/answer.ts';

export interface Order {
  readonly events: readonly APIGatewayProxyEventV2[];
  /** Lambda's is 1. More gets through a long run sooner, as the database then works at the same time. */
  readonly atOnce: number;
}

export interface Run {
  readonly answers: readonly Answer[];
  /** How long the handler took over each event. */
  readonly ms: readonly number[];
  /** The processor time of the whole run, on all threads. */
  readonly cpuMs: number;
  /** How long the bundle took to load, when this process began. */
  readonly loadMs: number;
}

/** Not `performance`, which would load a module on the bundle's behalf. */
const now = (): number => Number(process.hrtime.bigint()) / 1e6;

const loading = now();
const { handler }: { handler: (event: APIGatewayProxyEventV2, context: object) => Promise<Answer> } = await import(
  process.argv[2] ?? ''
);
const loadMs = now() - loading;

async function run({ events, atOnce }: Order): Promise<Run> {
  const answers: Answer[] = [];
  const ms: number[] = [];
  const queue = events.entries();
  const serve = async (): Promise<void> => {
    for (const [index, event] of queue) {
      const began = now();
      answers[index] = await handler(event, {});
      ms[index] = now() - began;
    }
  };
  const before = process.cpuUsage();
  await Promise.all(Array.from({ length: atOnce }, serve));
  const { user, system } = process.cpuUsage(before);
  return { answers, ms, cpuMs: (user + system) / 1000, loadMs };
}

function weigh(): NodeJS.MemoryUsage {
  globalThis.gc?.();
  return process.memoryUsage();
}

process.on('message', async (order: Order | 'weigh') => process.send?.(order === 'weigh' ? weigh() : await run(order)));
process.on('disconnect', () => process.exit());
