// From 2026-07-28, notifications come on the stream of a `subscriptions/listen` request. Over stdio that lasts as long as
// the process, so the host sees one subscription however often the stream is opened.
import type { Fields } from '../../base/intake.ts';
import { fieldsOf, type Packet, type Send } from '../message.ts';
import { isOutage } from './endpoint.ts';
import { LISTS, missedNews } from './missed.ts';
import { keepOpen, type Patience, type Report } from './retrying.ts';
import type { Asking } from './session.ts';

interface Subscribing {
  /** Sends the request once. */
  ask(asking: Asking): Promise<Packet>;
  /** Is aborted when a list next fails. The stream is then opened anew, which tells the host to list again. */
  nextListFailure(): AbortSignal;
  patience: Patience;
  receive: Send;
  report: Report;
  signal: AbortSignal;
}

/** Lasts until the signal is aborted. It gives an answer, or rejects, only if the server declines from the start. */
export function subscribe({ ask, nextListFailure, patience, receive, report, signal }: Subscribing): Promise<Packet> {
  let isAcknowledged = false;
  let followsAnything = false;

  function onAcknowledged(packet: Packet, hasFailed: boolean): void {
    const { notifications, _meta } = fieldsOf(packet.message.params);
    const news = newsFor(fieldsOf(notifications), _meta);
    if (!isAcknowledged) receive(packet);
    if (isAcknowledged || hasFailed) for (const each of news) receive(each);
    isAcknowledged = true;
    followsAnything ||= news.length > 0;
  }

  return new Promise((resolve, reject) => {
    async function follow(onOpen: () => boolean, until: AbortSignal): Promise<boolean> {
      const attempt = AbortSignal.any([until, nextListFailure()]);
      const onNotification: Send = (packet) =>
        packet.message.method === 'notifications/subscriptions/acknowledged'
          ? onAcknowledged(packet, onOpen())
          : receive(packet);
      try {
        const answer = await ask({ onNotification, signal: attempt });
        // A server that shuts down in good order answers its subscriptions.
        if (followsAnything) return false;
        resolve(answer);
      } catch (error) {
        if (followsAnything || attempt.aborted || isOutage(error)) throw error;
        reject(error);
      }
      return true;
    }
    void keepOpen({ follow, patience, signal, report }).then(() => reject(signal.reason));
  });
}

function newsFor(filter: Fields, _meta: unknown): Packet[] {
  const lists = LISTS.filter((list) => filter[`${list}ListChanged`]);
  return missedNews(lists, [filter.resourceSubscriptions ?? []].flat(), { _meta });
}
