import { write } from '../output.ts';

export interface Screen {
  draw(picture: string): Promise<void>;
  /** Something else was printed, so the next picture goes below it. */
  moveOn(): void;
}

/** Draws each picture over the last one where it can, and otherwise below it, after a blank line. */
export function openScreen(isInteractive: boolean): Screen {
  const { stdout } = process;
  let last: readonly string[] | undefined;
  let canErase = false;

  const fits = (lines: readonly string[]): boolean =>
    lines.length < stdout.rows && lines.every((line) => line.length < stdout.columns);

  return {
    draw(picture) {
      const gap = last ? '\n' : '';
      const lead = last && canErase && fits(last) ? `\x1b[${last.length}A\r\x1b[J` : gap;
      last = picture.split('\n');
      canErase = isInteractive && stdout.isTTY && process.env.TERM !== 'dumb';
      return write(`${lead}${picture}\n`);
    },
    moveOn() {
      canErase = false;
    },
  };
}
