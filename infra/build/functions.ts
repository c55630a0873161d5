import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openApiDocument } from '../../shared/http/openapi/document.ts';
import { FUNCTIONS } from '../../shared/http/routes.ts';
import { BUNDLE_FILE, bundleFolder, PACKAGE_VERSION } from '../package-paths.ts';
import { bundleForLambda } from './bundle.ts';
import { replaceFolder, writeFiles } from './output.ts';
import { buildSite } from './site.ts';

async function buildPublicFiles(): Promise<void> {
  const files = { ...(await buildSite()), 'openapi.json': JSON.stringify(openApiDocument(PACKAGE_VERSION)) };
  const zipped = Object.entries(files).map(([name, content]) => [`${name}.gz`, gzipSync(content)]);
  await replaceFolder(join(bundleFolder('site'), 'public'), Object.fromEntries(zipped));
}

/** Builds the folders that the stack deploys, the package ships and the local gateway runs. */
export async function buildFunctions(): Promise<void> {
  await Promise.all([
    buildPublicFiles(),
    ...FUNCTIONS.map(async (name) => {
      await writeFiles(bundleFolder(name), { [BUNDLE_FILE]: await bundleForLambda(`functions/${name}.ts`) });
    }),
  ]);
}
