import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { FunctionName } from '../shared/http/routes.ts';

const require = createRequire(import.meta.url);

/** The checkout, or the installed package. Found by the package's own name, so source and built code agree. */
export const PACKAGE_ROOT: string = dirname(require.resolve('yendor/package.json'));

export const PACKAGE_VERSION: string = require('yendor/package.json').version;

export const BUNDLE_FILE = 'index.mjs';

/** The folder that is deployed as one function. */
export function bundleFolder(name: FunctionName): string {
  return join(PACKAGE_ROOT, 'dist', 'functions', name);
}
