import { eventOf as gatewayEventOf } from '../../infra/local/event.ts';

/** A payload 2.0 event. A body that is neither text nor bytes is sent as JSON. */
export function eventOf(method, target, { body, headers } = {}) {
  const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
  return gatewayEventOf(method, target, { headers, body: isRaw ? body : JSON.stringify(body) });
}
