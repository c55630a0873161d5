/** The Markdown that descriptions use: paragraphs, headings, lists, tables, fenced and inline code, and bold. */
import { type Child, el } from '../page/dom.ts';

export function inline(text: string): Child[] {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith('`') ? el('code', {}, piece.slice(1, -1)) : el('strong', {}, ...inline(piece.slice(2, -2)));
  });
}

function table(text: string): HTMLElement {
  const row = (line: string, tag: 'th' | 'td'): HTMLElement => {
    const cells = line.split('|').slice(1, -1);
    return el('tr', {}, ...cells.map((cell) => el(tag, {}, ...inline(cell.trim()))));
  };
  const [head = '', , ...lines] = text.split('\n');
  return el('table', {}, row(head, 'th'), ...lines.map((line) => row(line, 'td')));
}

function block(text: string): HTMLElement {
  if (text.startsWith('|')) return table(text);
  if (text.startsWith('#')) return el('h2', {}, text.replace(/^#+ /, ''));
  if (!text.startsWith('- ')) return el('p', {}, ...inline(text));
  const items = text.slice(2).split('\n- ');
  return el('ul', {}, ...items.map((item) => el('li', {}, ...inline(item))));
}

export function prose(markdown = ''): HTMLElement[] {
  return markdown.split(/^```.*$/m).flatMap((piece, index) => {
    if (index % 2 === 1) return [el('pre', { class: 'wrapped' }, piece.trim())];
    const blocks = piece.replace(/^#.*$/gm, '\n$&\n').split(/\n{2,}/);
    return blocks.flatMap((text) => (text.trim() ? [block(text.trim())] : []));
  });
}
