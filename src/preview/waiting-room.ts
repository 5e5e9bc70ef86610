import type { ServerResponse } from 'node:http';
import { messageOf } from '../base/text.ts';
import { COME_BACK } from './api.ts';
import { refuse, sendJson } from './respond.ts';

/** A browser opens six connections to an origin, for all its tabs together. */
const CROWD = 5;
const TURN_MS = 150;
/** The tab that had the ticket may have been closed. */
const UNCLAIMED_MS = 20_000;

type Reply = (response: ServerResponse) => void;

interface Job {
  /** The page makes it up, so that it can cancel before it has heard anything. */
  ticket: unknown;
  abandoned: AbortController;
  /** Absent while the page is away. */
  response?: ServerResponse | undefined;
  /** Set once the work has ended. */
  reply?: Reply;
  expiry?: NodeJS.Timeout;
}

/**
 * Holds each response until its work ends. Hung calls and long polls would take all of the browser's connections, so
 * a crowd is sent away, and comes back with its tickets behind whatever the browser had queued.
 */
export class WaitingRoom {
  readonly #jobs = new Set<Job>();
  #turn: NodeJS.Timeout | undefined;

  /** Without a ticket, the response is held to the end. */
  enter(ticket: unknown, response: ServerResponse, work: (signal: AbortSignal) => Promise<unknown>): void {
    const job: Job = { ticket, abandoned: new AbortController() };
    const finish = (reply: Reply): void => {
      job.reply = reply;
      if (job.response) this.#hold(job, job.response);
    };
    this.#jobs.add(job);
    this.#hold(job, response);
    work(job.abandoned.signal).then(
      (result) => finish((to) => sendJson(to, 200, result)),
      (error: unknown) => finish((to) => refuse(to, 502, messageOf(error))),
    );
  }

  resume(ticket: unknown, response: ServerResponse): void {
    const job = this.#find(ticket);
    if (job && !job.response) this.#hold(job, response);
    else refuse(response, 410, 'The preview no longer has this request. Make it again.');
  }

  cancel(ticket: unknown): void {
    const job = this.#find(ticket);
    if (job) this.#abandon(job);
  }

  #find(ticket: unknown): Job | undefined {
    return ticket === undefined ? undefined : [...this.#jobs].find((job) => job.ticket === ticket);
  }

  #abandon(job: Job): void {
    if (this.#jobs.delete(job)) job.abandoned.abort();
  }

  #hold(job: Job, response: ServerResponse): void {
    clearTimeout(job.expiry);
    if (job.reply) {
      this.#jobs.delete(job);
      job.reply(response);
      return;
    }
    job.response = response;
    response.on('close', () => response.writableEnded || this.#abandon(job));
    if (this.#crowd().length > 0) this.#turn ??= setTimeout(() => this.#sendCrowdAway(), TURN_MS).unref();
  }

  /** Empty while there is room. */
  #crowd(): Job[] {
    const waiting = [...this.#jobs].filter(({ ticket, response }) => ticket !== undefined && response);
    return waiting.length < CROWD ? [] : waiting;
  }

  #sendCrowdAway(): void {
    this.#turn = undefined;
    for (const job of this.#crowd()) {
      sendJson(job.response as ServerResponse, COME_BACK, {});
      job.response = undefined;
      job.expiry = setTimeout(() => this.#abandon(job), UNCLAIMED_MS).unref();
    }
  }
}
