export type SessionErrorCode =
  'not_found' | 'unauthorized' | 'version_conflict' | 'idempotency_mismatch' | 'unavailable';

/** A refusal by the log, not by a game's rules. Its message is for the caller; its `cause` only for the server's log. */
export class SessionError extends Error {
  override readonly name = 'SessionError';
  readonly code: SessionErrorCode;

  constructor(code: SessionErrorCode, detail: string, cause?: unknown) {
    super(detail, { cause });
    this.code = code;
  }
}

export function unavailable(reason: string, cause?: unknown): SessionError {
  const advice = 'The request may have been applied: send it again, with the same Idempotency-Key if it had one.';
  return new SessionError('unavailable', `${reason} ${advice}`, cause);
}
