import { type BuildOptions, build } from 'esbuild';
import { PACKAGE_ROOT } from '../package-paths.ts';

/** One file for a Lambda function, with the SDK inside: that starts faster than the runtime's copy, and is pinned. */
export async function bundleForLambda(entry: string, overrides: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    // Lambda runs Node 24, and the local gateway runs the same file on Node 20.
    target: 'node20.19',
    // Without this esbuild takes the SDK's CommonJS build, which it cannot shake.
    mainFields: ['module', 'main'],
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    legalComments: 'none',
    ...overrides,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}
