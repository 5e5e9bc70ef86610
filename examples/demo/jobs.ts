import { json, RichContent, skillSuccess, type Vitrine } from 'mcp-vitrine';
import { z } from 'zod';

const QUEUE_URI = 'jobs://all';
const SCENES = ['Kitchen', 'Harbour', 'Forest', 'Atrium', 'Desert'];
const WORKERS = 3;
const TICK_MS = 1_000;
const MAX_JOBS = 100;

interface Job {
  id: number;
  scene: string;
  status: 'queued' | 'running' | 'done' | 'cancelled';
  done: number;
  frames: number;
}

const isOpen = ({ status }: Job): boolean => status === 'queued' || status === 'running';

/** Pretends to render. It stands still once no job is open. */
class Queue {
  jobs: Job[] = [];
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  add(count: number): void {
    const first = (this.jobs.at(-1)?.id ?? 0) + 1;
    for (let id = first; id < first + count; id++) {
      const scene = SCENES[id % SCENES.length] as string;
      this.jobs.push({ id, scene, status: 'queued', done: 0, frames: 48 + 24 * (id % 4) });
    }
    this.jobs = this.jobs.slice(-MAX_JOBS);
    this.#changed();
  }

  /** Gives those that were still open. */
  cancel(ids: number[]): Job[] {
    const cancelled = this.jobs.filter((job) => ids.includes(job.id) && isOpen(job));
    for (const job of cancelled) job.status = 'cancelled';
    this.#changed();
    return cancelled;
  }

  #tick(): void {
    this.#timer = undefined;
    for (const job of this.jobs.filter(({ status }) => status === 'running')) {
      job.done = Math.min(job.frames, job.done + 1 + (job.id % 3));
      if (job.done === job.frames) job.status = 'done';
    }
    this.#changed();
  }

  #changed(): void {
    const open = this.jobs.filter(isOpen);
    for (const job of open.slice(0, WORKERS)) job.status = 'running';
    if (open.length > 0) this.#timer ??= setTimeout(() => this.#tick(), TICK_MS).unref();
    this.#onChange();
  }
}

function queueView(jobs: Job[]): RichContent {
  const wanted = jobs.filter(({ status }) => status !== 'cancelled');
  const sum = (key: 'done' | 'frames'): number => wanted.reduce((total, job) => total + job[key], 0);
  const metrics = RichContent.metrics([
    { label: 'Frames rendered', value: sum('done'), max: sum('frames') },
    { label: 'Jobs open', value: jobs.filter(isOpen).length },
  ]);
  const table = RichContent.table(jobs, {
    key: 'id',
    columns: [
      { name: 'id', label: 'Job' },
      { name: 'scene', label: 'Scene' },
      { name: 'status', label: 'Status', tones: { running: 'warn', done: 'good', cancelled: 'bad' } },
      { name: 'done', label: 'Frames done' },
      { name: 'frames', label: 'Frames' },
    ],
  });
  return RichContent.dashboard([metrics, table], { title: 'Render queue' })
    .withActions([
      {
        label: 'Cancel',
        tool: 'cancel_jobs',
        needs: 'some',
        confirm: 'Cancel the selected jobs ({count})?',
        danger: true,
        refresh: true,
      },
      { label: 'Add a job', tool: 'add_job' },
    ])
    .withRefresh({ tool: 'jobs', on: QUEUE_URI });
}

export function addJobs(vitrine: Vitrine): void {
  const queue = new Queue(() => vitrine.notifyUpdated(QUEUE_URI));
  vitrine.resource(QUEUE_URI, 'jobs', 'The jobs of a simulated render farm', () => json(queue.jobs)).add();

  const readOnly = { description: 'The live queue of a simulated render farm', annotations: { readOnlyHint: true } };
  vitrine.registerTool('jobs', readOnly, () => {
    if (queue.jobs.length === 0) queue.add(8);
    return queueView(queue.jobs);
  });

  vitrine.registerTool('add_job', { description: 'Adds a job to the queue' }, () => {
    queue.add(1);
    return skillSuccess(`Added job ${queue.jobs.at(-1)?.id}.`);
  });

  const inputSchema = z.object({ selection: z.array(z.object({ id: z.int() })) });
  vitrine.registerTool('cancel_jobs', { description: 'Cancels jobs', inputSchema }, ({ selection }) => {
    const cancelled = queue.cancel(selection.map(({ id }) => id));
    const late = selection.length - cancelled.length;
    const ids = cancelled.map(({ id }) => `job ${id}`).join(', ') || 'nothing';
    return skillSuccess(`Cancelled ${ids}.${late > 0 ? ` ${late} had already ended.` : ''}`);
  });
}
