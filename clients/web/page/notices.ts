/** The two messages that belong to no view: the connection's state, and the last thing that went wrong. */
import { byId, el, fill, setText } from './dom.ts';
import { button } from './widgets.ts';

/** Empty text takes the message away. */
export function showConnection(text: string): void {
  setText(byId('connection'), text);
}

export function clearProblem(): void {
  fill(byId('problem'));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Leaving a view aborts its calls, and that is nobody's problem. */
export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

export function showProblem(error: unknown): void {
  if (!isAbort(error)) fill(byId('problem'), el('span', {}, messageOf(error)), button('Dismiss', clearProblem));
}
