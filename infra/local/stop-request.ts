import type { Environment } from '../../functions/environment.ts';

/** Resolves when the server is asked to stop. */
export function stopRequested(environment: Environment): Promise<void> {
  return new Promise((resolve) => {
    // The listeners stay: under npm one Ctrl-C arrives twice, from the terminal and from npm.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());

    // npm passes a `kill` only to the shell between us, which dies without passing it on. That would leave the
    // server holding its port and its data.
    if (environment.npm_lifecycle_event === 'start' || environment.npm_lifecycle_event === 'npx') {
      const parent = process.ppid;
      setInterval(() => process.ppid !== parent && resolve(), 100).unref();
    }
  });
}
