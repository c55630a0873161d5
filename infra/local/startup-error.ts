/** Why the local server cannot start, in one line that says what to change. */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}
