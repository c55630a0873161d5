/** `yendor/client`: the HTTP API with types and safe retries, on `fetch`, for Node and browsers. */
export type * from '../../shared/http/contract.ts';
export {
  type Challenges,
  type Client,
  createClient,
  type Dungeons,
  type ListOptions,
  type Planets,
  type PuzzleOptions,
} from './client.ts';
export { type ErrorCode, YendorError } from './error.ts';
export { newIdempotencyKey } from './request.ts';
export type { CallOptions, LogOptions, ReadOptions, SessionHandle, Sessions, WriteOptions } from './sessions.ts';
export type { ClientOptions, Retry } from './transport.ts';
