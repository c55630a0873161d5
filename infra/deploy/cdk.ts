import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../package-paths.ts';

/** Resolves to whether the command succeeded. */
export type RunCdk = (args: readonly string[], variables: Record<string, string>) => Promise<boolean>;

/** Runs the project's own `cdk`. All that it prints goes to standard error, which leaves standard output for results. */
export async function runCdk(args: readonly string[], variables: Record<string, string>): Promise<boolean> {
  const program = join(dirname(createRequire(import.meta.url).resolve('aws-cdk/package.json')), 'bin', 'cdk');
  const child = spawn(process.execPath, [program, ...args], {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, ...variables },
    stdio: ['inherit', process.stderr, 'inherit'],
  });
  const [code] = await once(child, 'exit');
  return code === 0;
}
