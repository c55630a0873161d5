/** What this browser keeps across reloads. Where storage is refused or full, it lasts as long as the page. */
import type { GameName } from './address.ts';

export interface GameMemory {
  readonly token?: string;
  /** Such as "Today's puzzle". */
  readonly label?: string;
  /** A challenge's commitment as first shown here, and how many rolls had been made by then. */
  readonly seen?: { readonly commitment: string; readonly rolls: number };
}

type Shelf = 'localStorage' | 'sessionStorage';

const unsaved = new Map<string, string>();

function read(shelf: Shelf, name: string): string | undefined {
  try {
    return unsaved.get(name) ?? window[shelf].getItem(`yendor:${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(shelf: Shelf, name: string, value: string): void {
  try {
    window[shelf].setItem(`yendor:${name}`, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export function recallGame(id: string): GameMemory {
  try {
    return { ...JSON.parse(read('localStorage', `game:${id}`) ?? '{}') };
  } catch {
    return {};
  }
}

export function rememberGame(id: string, memory: GameMemory): void {
  write('localStorage', `game:${id}`, JSON.stringify({ ...recallGame(id), ...memory }));
}

/** The id of the game of this kind that is still being played here. */
export function recallCurrent(game: GameName): string | undefined {
  return read('localStorage', `current:${game}`) || undefined;
}

export function rememberCurrent(game: GameName, id: string): void {
  write('localStorage', `current:${game}`, id);
}

export function forgetCurrent(game: GameName, id: string): void {
  if (recallCurrent(game) === id) rememberCurrent(game, '');
}

/** The API key opens more than one game, so it goes when the tab is closed. */
export function recallApiKey(): string | undefined {
  return read('sessionStorage', 'api-key');
}

export function rememberApiKey(key: string): void {
  write('sessionStorage', 'api-key', key);
}
