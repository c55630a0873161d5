/** What `cdk` runs. */
import { buildFunctions } from './build/functions.ts';
import { createApp } from './stack.ts';

await buildFunctions();
createApp();
