import { matches } from '../construct/values.ts';

/** A stage is a stack of its own, with its own table, keys and settings. */
export function stackNameOf(stage: string | undefined): string {
  if (stage === undefined) return 'Yendor';
  if (!matches('[a-z0-9][a-z0-9-]{0,19}', stage)) {
    throw new Error(`A stage's name is up to 20 lower-case letters, digits and hyphens, not "${stage}".`);
  }
  return `Yendor-${stage}`;
}
