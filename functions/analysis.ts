import { createHandler, type Handler } from '../shared/http/handler.ts';
import { analysisOperations } from '../shared/http/operations/analysis.ts';
import { settingsOf } from './environment.ts';
import { report } from './telemetry.ts';

const { access } = settingsOf(process.env);

export const handler: Handler = createHandler('analysis', analysisOperations, { access, report });
