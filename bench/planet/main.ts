/** The planet's figures, as Markdown. Every answer that is timed against a baseline is also compared with it. */
import { cpus } from 'node:os';
import { compareChecking } from './checking.ts';
import { measurePuzzles } from './puzzles.ts';
import { compareCounting, measureSolving } from './solving.ts';

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model.trim()}\n`);
measureSolving();
compareCounting();
measurePuzzles();
compareChecking();
