/// <reference lib="dom" />
import type { KindApi, RichContent, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

export interface Card {
  id: number;
  title: string;
  column: string;
  /** A day, such as 2027-01-15. */
  due?: string | undefined;
}

export interface Board {
  columns: string[];
  cards: Card[];
  /** Gets `{ id, column }` when the person moves a card. */
  moveTool: string;
}

const schema: z.ZodType<Board, Board> = z
  .object({
    columns: z.array(z.string()),
    cards: z.array(z.object({ id: z.int(), title: z.string(), column: z.string(), due: z.iso.date().optional() })),
    moveTool: z.string(),
  })
  .refine(({ columns, cards }) => cards.every(({ column }) => columns.includes(column)), 'a card is in no column');

/** Adds the kind, and gives its constructor. */
export function addKanban(vitrine: Vitrine): (board: Board, options?: { title?: string }) => RichContent {
  return vitrine.kind('kanban', { schema, summarize, script });
}

function summarize({ columns, cards }: Board): string {
  const counts = columns.map((name) => `${name} ${cards.filter(({ column }) => column === name).length}`);
  return `${cards.length} cards: ${counts.join(', ')}.`;
}

/** It runs in the page, so all that it uses is inside it. */
function script(element: HTMLElement, { columns, cards, moveTool }: Board, api: KindApi): void {
  const make = <Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag] => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const days = new Intl.DateTimeFormat(api.locale, { dateStyle: 'medium', timeZone: 'UTC' });

  // The selection is found again by id, so that an action gets the cards as they are now.
  const chosen = new Set(api.selection.map(({ id }) => id));
  const publish = (): void => api.select(cards.filter(({ id }) => chosen.has(id)));
  publish();

  async function move(card: Card | undefined, column: string): Promise<void> {
    if (!card || card.column === column) return;
    await api.callTool(moveTool, { id: card.id, column });
    await api.refresh();
  }

  let dragged: Card | undefined;
  function drawCard(card: Card): HTMLElement {
    const box = make('input', { type: 'checkbox', checked: chosen.has(card.id), name: `select ${card.id}` });
    box.onchange = () => {
      if (!chosen.delete(card.id)) chosen.add(card.id);
      publish();
    };
    const step = (by: number, arrow: string): HTMLElement | string => {
      const to = columns[columns.indexOf(card.column) + by];
      if (to === undefined) return '';
      const ariaLabel = `Move ${card.title} to ${to}`;
      return make('button', { ariaLabel, name: `${arrow} ${card.id}`, onclick: () => move(card, to) }, arrow);
    };
    const due = make('small', {}, card.due ? days.format(new Date(card.due)) : '');
    return make(
      'li',
      { draggable: true, ondragstart: () => (dragged = card), ondragend: () => (dragged = undefined) },
      make('label', { dir: 'auto' }, box, card.title),
      make('footer', {}, due, step(-1, '←'), step(1, '→')),
    );
  }

  function drawColumn(name: string): HTMLElement {
    const own = cards.filter(({ column }) => column === name);
    return make(
      'div',
      { ondragover: (event) => dragged && event.preventDefault(), ondrop: () => move(dragged, name) },
      make('h3', { dir: 'auto' }, `${name} (${own.length})`),
      make('ul', {}, ...own.map(drawCard)),
    );
  }

  const css = `.kanban {
    display: grid; grid-auto-flow: column; grid-auto-columns: minmax(150px, 1fr); gap: 8px;
    > div { padding: 8px; border-radius: var(--radius-md); background: var(--surface-raised); }
    h3 { margin: 0 0 8px; font-size: inherit; overflow-wrap: anywhere; }
    ul { display: grid; gap: 6px; max-height: var(--scroll-height); margin: 0; padding: 0; overflow-y: auto; }
    li { display: grid; padding: 6px 8px; border: 1px solid var(--line); border-radius: var(--radius-sm); }
    li { background: var(--surface); cursor: grab; }
    li:has(:checked) { border-color: var(--accent); background: var(--selected); }
    label { display: flex; gap: 4px; align-items: baseline; overflow-wrap: anywhere; }
    footer { display: flex; align-items: center; color: var(--text-muted); }
    small { flex: 1; }
    button { width: 24px; height: 24px; padding: 0; border: 0; background: none; color: inherit; cursor: pointer; }
  }`;
  element.append(make('style', {}, css), make('div', { className: 'kanban' }, ...columns.map(drawColumn)));

  // New data is drawn anew, so someone at the keyboard would lose their place.
  element.addEventListener('focusin', ({ target }) => (api.state.focused = (target as HTMLInputElement).name));
  if (document.hasFocus() && document.activeElement === document.body)
    element.querySelector<HTMLElement>(`[name="${api.state.focused}"]`)?.focus();
}
