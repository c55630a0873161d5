/** The functions' environment variables: written by the stack and the local gateway, read by the functions. */
import type { Access } from '../shared/http/access.ts';
import type { FunctionName } from '../shared/http/routes.ts';

export interface Settings {
  readonly access: Access;
  readonly tableName: string;
  /** A DynamoDB-compatible server to use instead of AWS's. */
  readonly endpoint?: string;
  /** How long new sessions are kept; for ever if absent. */
  readonly retentionDays?: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** Unused variables are declared empty, because SAM overrides only what a template declares. */
export function environmentOf(name: FunctionName, settings: Settings): Record<string, string> {
  if (name === 'site') return {};
  const access = {
    YENDOR_ACCESS: settings.access.mode,
    YENDOR_API_KEY_HASHES: settings.access.keyHashes.join(','),
  };
  if (name === 'analysis') return access;
  return {
    ...access,
    YENDOR_TABLE: settings.tableName,
    YENDOR_RETENTION_DAYS: String(settings.retentionDays ?? ''),
    DYNAMODB_ENDPOINT: settings.endpoint ?? '',
  };
}

export function settingsOf(environment: Environment): Settings {
  const mode = environment.YENDOR_ACCESS;
  return {
    access: {
      // Anything unexpected means "keys", and with no keys that is locked.
      mode: mode === 'public' || mode === 'open' ? mode : 'keys',
      keyHashes: environment.YENDOR_API_KEY_HASHES?.split(',').filter(Boolean) ?? [],
    },
    tableName: environment.YENDOR_TABLE ?? '',
    endpoint: environment.DYNAMODB_ENDPOINT || undefined,
    retentionDays: Number(environment.YENDOR_RETENTION_DAYS) || undefined,
  };
}
