import { el } from './dom.ts';
import { rememberApiKey } from './memory.ts';
import { button, field, note } from './widgets.ts';

/** Calls that are refused together wait for the same dialog. */
let open: Promise<boolean> | undefined;

function showDialog(wasRefused: boolean, signal: AbortSignal, done: (given: boolean) => void): void {
  const input = el('input', { type: 'password', required: true, autocomplete: 'off', pattern: '[ -~]*[!-~][ -~]*' });
  const dialog = el('dialog', { 'aria-labelledby': 'key-title' });
  const cancel = (): void => dialog.close();
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    rememberApiKey(input.value.trim());
    dialog.close('given');
  };
  const use = el('button', { class: 'button primary' }, 'Use this key');
  dialog.append(
    el(
      'form',
      { class: 'stack', onsubmit },
      el('h2', { id: 'key-title' }, 'This server wants an API key'),
      note('Whoever runs the server has one. This tab keeps it until it is closed, and sends it nowhere else.'),
      wasRefused && el('p', { class: 'refusal', role: 'alert' }, 'The server did not accept that key.'),
      field('API key', input),
      el('div', { class: 'row' }, use, button('Cancel', cancel)),
    ),
  );
  dialog.addEventListener('close', () => {
    signal.removeEventListener('abort', cancel);
    dialog.remove();
    done(dialog.returnValue === 'given');
  });
  signal.addEventListener('abort', cancel);
  document.body.append(dialog);
  dialog.showModal();
}

/** Resolves to whether a key was given. */
export function askForApiKey(wasRefused: boolean, signal: AbortSignal): Promise<boolean> {
  open ??= new Promise((resolve) => {
    showDialog(wasRefused, signal, (given) => {
      open = undefined;
      resolve(given);
    });
  });
  return open;
}
