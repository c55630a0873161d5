import { fileURLToPath } from 'node:url';
import { createHandler, type Handler } from '../shared/http/handler.ts';
import { siteOperations } from '../shared/http/operations/site.ts';
import { settingsOf } from './environment.ts';
import { report } from './telemetry.ts';

const { access } = settingsOf(process.env);
const operations = siteOperations(fileURLToPath(new URL('./public', import.meta.url)));

export const handler: Handler = createHandler('site', operations, { access, report });
