import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { messageOf } from '../base/text.ts';
import { COME_BACK } from './api.ts';
import { refuse, sendJson } from './respond.ts';

/** A browser opens six connections to an origin, for all its tabs together. */
const CROWD = 5;
const TURN_MS = 150;
const UNCLAIMED_MS = 60_000;

interface Job {
  ticket: string;
  abandoned: AbortController;
  /** Set once the work has ended. */
  reply?: (response: ServerResponse) => void;
  expiry?: NodeJS.Timeout;
}

/**
 * Holds each response until its work ends. Hung calls and long polls would take all of the browser's connections, so
 * a crowd is sent away with tickets, and comes back behind whatever the browser had queued.
 */
export class WaitingRoom {
  readonly #waiting = new Map<Job, ServerResponse>();
  readonly #away = new Map<unknown, Job>();
  #turn: NodeJS.Timeout | undefined;

  enter(response: ServerResponse, work: (signal: AbortSignal) => Promise<unknown>): void {
    const job: Job = { ticket: randomUUID(), abandoned: new AbortController() };
    const finish = (reply: (response: ServerResponse) => void): void => {
      job.reply = reply;
      const waiting = this.#waiting.get(job);
      if (waiting && this.#waiting.delete(job)) reply(waiting);
    };
    work(job.abandoned.signal).then(
      (result) => finish((to) => sendJson(to, 200, result)),
      (error: unknown) => finish((to) => refuse(to, 502, messageOf(error))),
    );
    this.#hold(job, response);
  }

  resume(response: ServerResponse, ticket: unknown): void {
    const job = this.#claim(ticket);
    if (!job) refuse(response, 410, 'The preview no longer has this request. Make it again.');
    else if (job.reply) job.reply(response);
    else this.#hold(job, response);
  }

  /** For a job that is away. One that waits is cancelled by closing its connection. */
  cancel(ticket: unknown): void {
    this.#claim(ticket)?.abandoned.abort();
  }

  #claim(ticket: unknown): Job | undefined {
    const job = this.#away.get(ticket);
    this.#away.delete(ticket);
    clearTimeout(job?.expiry);
    return job;
  }

  #hold(job: Job, response: ServerResponse): void {
    this.#waiting.set(job, response);
    response.on('close', () => {
      if (this.#waiting.get(job) === response && this.#waiting.delete(job)) job.abandoned.abort();
    });
    if (this.#waiting.size >= CROWD) this.#turn ??= setTimeout(() => this.#sendCrowdAway(), TURN_MS).unref();
  }

  #sendCrowdAway(): void {
    this.#turn = undefined;
    if (this.#waiting.size < CROWD) return;
    for (const [job, response] of this.#waiting) {
      this.#away.set(job.ticket, job);
      job.expiry = setTimeout(() => this.cancel(job.ticket), UNCLAIMED_MS).unref();
      sendJson(response, COME_BACK, { ticket: job.ticket });
    }
    this.#waiting.clear();
  }
}
