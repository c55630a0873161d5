import { buildFunctions } from './functions.ts';
import { buildPackage } from './package.ts';

await Promise.all([buildFunctions(), buildPackage()]);
