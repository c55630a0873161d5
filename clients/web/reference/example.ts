import { el } from '../page/dom.ts';
import { type ApiDocument, type Media, resolve } from './document.ts';

const LINE_LENGTH = 56;

/** Indented JSON, with whatever fits kept on one line, and lists of numbers always. */
function printJson(value: unknown, indent = ''): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const members = Object.entries(value).map(
    ([name, member]) => (isList ? '' : `${JSON.stringify(name)}: `) + printJson(member, `${indent}  `),
  );
  const [open, close] = isList ? '[]' : '{}';
  const line = `${open}${members.join(', ')}${close}`;
  if (indent.length + line.length <= LINE_LENGTH || (isList && value.every(Number.isFinite))) return line;
  return `${open}\n${members.map((member) => `${indent}  ${member}`).join(',\n')}\n${indent}${close}`;
}

/** One block for each example of each media type. */
export function drawExamples(api: ApiDocument, role: string, content: Readonly<Record<string, Media>>): HTMLElement[] {
  return Object.entries(content).flatMap(([type, { schema = {}, example, examples = {} }]) => {
    const named = Object.values(examples).map((each) => resolve(api, each));
    const lone = example ?? resolve(api, schema).examples?.[0];
    const shown = named.length > 0 || lone === undefined ? named : [{ value: lone, summary: undefined }];
    return shown.map(({ summary, value }) =>
      el(
        'figure',
        { class: 'example' },
        el('figcaption', {}, summary ? `${role}: ${summary}` : role, ' ', el('span', {}, type)),
        el('pre', { tabindex: 0 }, typeof value === 'string' ? value.trimEnd() : printJson(value)),
      ),
    );
  });
}
