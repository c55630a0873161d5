import { statSync } from 'node:fs';
import { GAME_FUNCTIONS } from '../../shared/http/routes.ts';
import { printTable } from '../report.ts';
import { bundleOf } from '../rig/contenders.ts';

export function measureBundles(): void {
  const files = [
    ...GAME_FUNCTIONS.map((name) => bundleOf('Yendor', name)),
    bundleOf('Floor', 'dungeon'),
    bundleOf('Baseline', 'dungeon'),
  ];
  printTable(
    'Bundles, in bytes (target: at most 450,000 for a game)',
    [...GAME_FUNCTIONS, 'Floor', 'Baseline'],
    [files.map((file) => statSync(file).size)],
  );
}
