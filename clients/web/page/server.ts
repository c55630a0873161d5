/** Every call to the API goes through here, so that a missing key and a lost connection are handled once. */
import { type Client, createClient, type ErrorCode, type Retry, YendorError } from '../../api/index.ts';
import { BASE_URL } from './address.ts';
import { askForApiKey } from './key-dialog.ts';
import { recallApiKey } from './memory.ts';
import { showConnection } from './notices.ts';

export type Call<Answer> = (client: Client, options: { readonly signal: AbortSignal }) => Promise<Answer>;

/** The calls that are being tried again. The message stays until the last of them is through or given up. */
const waiting = new Set<symbol>();

export function hasCode(error: unknown, code: ErrorCode): error is YendorError {
  return error instanceof YendorError && error.code === code;
}

export function wantsApiKey(error: unknown): boolean {
  return hasCode(error, 'unauthorized') && error.detail.includes('X-Api-Key');
}

/** Never asks for a key. It tries for as long as the view is open: the client makes sure an action counts once. */
export async function askQuietly<Answer>(call: Call<Answer>, signal: AbortSignal): Promise<Answer> {
  const ticket = Symbol();
  const onRetry = ({ error }: Retry): void => {
    waiting.add(ticket);
    const trouble = error.code === 'unreachable' ? 'The server cannot be reached.' : 'The server is busy.';
    showConnection(`${trouble} Still trying: what you do here will be sent when it answers.`);
  };
  const patience = { retries: Number.POSITIVE_INFINITY, timeoutMs: 10_000, onRetry };
  try {
    return await call(createClient({ url: BASE_URL, apiKey: recallApiKey(), ...patience }), { signal });
  } finally {
    waiting.delete(ticket);
    if (waiting.size === 0) showConnection('');
  }
}

export async function ask<Answer>(call: Call<Answer>, signal: AbortSignal): Promise<Answer> {
  for (;;) {
    try {
      return await askQuietly(call, signal);
    } catch (error) {
      if (!wantsApiKey(error)) throw error;
      const isGiven = await askForApiKey(recallApiKey() !== undefined, signal);
      signal.throwIfAborted();
      if (!isGiven) throw new Error('This server needs an API key for that. Watching a game needs none.');
    }
  }
}
