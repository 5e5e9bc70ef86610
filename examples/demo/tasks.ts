import { skillError, skillSuccess, type Vitrine } from 'mcp-vitrine';
import { z } from 'zod';
import { addKanban, type Card } from './kanban.ts';

const COLUMNS = ['To do', 'Doing', 'Review', 'Done'];

export function addTasks(vitrine: Vitrine): void {
  const kanban = addKanban(vitrine);
  let cards: Card[] = [
    { id: 1, title: 'Model the harbour cranes', column: 'Done' },
    { id: 2, title: 'Light the kitchen at dusk', column: 'Review', due: '2027-01-15' },
    { id: 3, title: 'Rig the gulls', column: 'Doing', due: '2027-01-22' },
    { id: 4, title: 'Bake the forest floor', column: 'Doing' },
    { id: 5, title: 'Simulate the tide', column: 'To do', due: '2027-02-05' },
    { id: 6, title: 'Grade the atrium shots', column: 'To do' },
    { id: 7, title: 'Render the desert flyover', column: 'To do', due: '2027-02-19' },
  ];

  vitrine.registerTool('tasks', { description: 'The task board', annotations: { readOnlyHint: true } }, () =>
    kanban({ columns: COLUMNS, cards, moveTool: 'move_task' }, { title: 'Shot tasks' })
      .withActions([{ label: 'Archive', tool: 'archive_tasks', needs: 'some', refresh: true }])
      .withRefresh({ tool: 'tasks' }),
  );

  const move = z.object({ id: z.int(), column: z.enum(COLUMNS) });
  vitrine.registerTool('move_task', { description: 'Moves a task', inputSchema: move }, ({ id, column }) => {
    const card = cards.find((each) => each.id === id);
    if (!card) return skillError('The task was not moved.', `There is no task ${id}.`);
    card.column = column;
    return skillSuccess(`Moved "${card.title}" to ${column}.`);
  });

  const chosen = z.object({ selection: z.array(z.object({ id: z.int() })) });
  vitrine.registerTool('archive_tasks', { description: 'Archives tasks', inputSchema: chosen }, ({ selection }) => {
    const before = cards.length;
    cards = cards.filter((card) => !selection.some(({ id }) => id === card.id));
    return skillSuccess(`Archived ${before - cards.length} of ${before} tasks.`);
  });
}
