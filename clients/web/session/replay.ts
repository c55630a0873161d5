/** The slider over a game's versions. */
import { sleep } from '../../api/backoff.ts';
import { el, fill, setAttributes, setText } from '../page/dom.ts';
import { showProblem } from '../page/notices.ts';
import { button, icon } from '../page/widgets.ts';
import type { Seat } from './seat.ts';

/** `onReturn` is called when the user is back at the newest version and done with the slider. */
export function createReplay(seat: Seat, msPerVersion: number, onReturn: () => void): HTMLElement {
  let playing: AbortController | undefined;

  function setPlaying(next: AbortController | undefined): void {
    playing?.abort();
    playing = next;
    fill(toggle, icon(next ? 'pause' : 'play'));
    toggle.setAttribute('aria-label', next ? 'Pause the replay' : 'Play the replay');
  }

  async function play(): Promise<void> {
    const controller = new AbortController();
    setPlaying(controller);
    for (let version = seat.sought ?? 0; version <= seat.latest.version; version++) {
      await Promise.all([seat.seek(version), sleep(msPerVersion, controller.signal)]);
    }
    if (playing === controller) setPlaying(undefined);
  }

  function seek(version: number): void {
    setPlaying(undefined);
    seat.seek(version);
  }

  function goToNow(): void {
    seek(Number.POSITIVE_INFINITY);
    onReturn();
  }

  const toggle = button(null, () => (playing ? setPlaying(undefined) : play().catch(showProblem)), {
    class: 'button round',
  });
  const slider: HTMLInputElement = el('input', {
    type: 'range',
    min: 0,
    'aria-label': 'Replay',
    oninput: () => seek(slider.valueAsNumber),
    // Otherwise the next arrow key would move the slider and not the player.
    onpointerup: () => seat.sought === null && onReturn(),
  });
  const position = el('span', { class: 'position', 'aria-hidden': 'true' });
  const now = button('Now', goToNow);

  setPlaying(undefined);
  seat.signal.addEventListener('abort', () => playing?.abort());
  seat.subscribe(() => {
    const { version } = seat.latest;
    const at = seat.sought ?? version;
    setAttributes(slider, { max: version, disabled: version === 0, 'aria-valuetext': `Version ${at} of ${version}` });
    slider.valueAsNumber = at;
    setText(position, `${at} / ${version}`);
    toggle.disabled = version === 0;
    now.disabled = seat.sought === null;
  });
  return el('div', { class: 'replay card' }, toggle, slider, position, now);
}
