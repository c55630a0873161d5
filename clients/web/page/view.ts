import type { Address } from './address.ts';

/** Resolves to what the page shows, or to another address to go to instead. `signal` aborts when the user leaves. */
export type View = (address: Address, signal: AbortSignal) => Promise<HTMLElement | string>;
