import { svg } from '../page/dom.ts';

const OUTLINE = 'M0-50 43-25V25L0 50-43 25V-25Z';
const FRONT = 'M0-29 27 17H-27Z';
const EDGES = 'M0-50V-29L43-25 27 17 43 25M27 17 0 50-27 17-43 25M-27 17-43-25 0-29';

/** A d20 showing `face`. `kind` is a roll's result, `dropped` or `unrolled`, and gives the colour. */
export function drawDie(face: number | string, kind: string): SVGElement {
  return svg(
    'svg',
    { class: `die ${kind}`, viewBox: '-52 -52 104 104', 'aria-hidden': 'true' },
    svg('path', { class: 'die-body', d: OUTLINE }),
    svg('path', { class: 'die-shade', d: 'M43-25V25L0 50-43 25-27 17H27Z' }),
    svg('path', { class: 'die-front', d: FRONT }),
    svg('path', { class: 'die-edges', d: EDGES + FRONT }),
    svg('text', { y: 10 }, String(face)),
  );
}
