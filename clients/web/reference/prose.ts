/** The Markdown that the document's descriptions use: paragraphs and inline code. */
import { type Child, el } from '../page/dom.ts';

export function inline(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 0 ? piece : el('code', {}, piece)));
}

export function prose(markdown = ''): HTMLElement[] {
  return markdown.split(/\n{2,}/).flatMap((text) => (text ? [el('p', {}, ...inline(text))] : []));
}
