import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { FunctionName } from '../shared/http/routes.ts';

/** The checkout, or the installed package. Found by the package's own name, so source and built code agree. */
export const PACKAGE_ROOT: string = dirname(createRequire(import.meta.url).resolve('yendor/package.json'));

export const BUNDLE_FILE = 'index.mjs';

/** The folder that is deployed as one function. */
export function bundleFolder(name: FunctionName): string {
  return join(PACKAGE_ROOT, 'dist', 'functions', name);
}
