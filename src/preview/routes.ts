// What the page may post. The server has checked the token, Host and Origin by then.
import type { ServerResponse } from 'node:http';
import { type JsonObject, objectOf } from '../base/json.ts';
import { FORWARDED_METHODS, type Forward } from './api.ts';
import { refuse, sendJson } from './respond.ts';
import type { ServerControl } from './status.ts';
import { WaitingRoom } from './waiting-room.ts';

export type Route = (body: JsonObject, response: ServerResponse) => void;

export function apiRoutes(forward: Forward, control: ServerControl | undefined): Map<string, Route> {
  const room = new WaitingRoom();
  const routes = new Map<string, Route>();
  routes.set('/api', ({ method: asked, params, ticket }, response) => {
    const method = FORWARDED_METHODS.find((each) => each === asked);
    if (method) room.enter(ticket, response, async (signal) => forward(method, objectOf(params), signal));
    else refuse(response, 400, `The preview forwards only ${FORWARDED_METHODS.join(', ')}.`);
  });
  routes.set('/api/resume', ({ ticket }, response) => room.resume(ticket, response));
  routes.set('/api/cancel', ({ ticket }, response) => {
    room.cancel(ticket);
    sendJson(response, 200, {});
  });
  if (!control) return routes;

  routes.set('/api/status', ({ after, ticket }, response) =>
    room.enter(ticket, response, (signal) => control.statusAfter(typeof after === 'number' ? after : -1, signal)),
  );
  routes.set('/api/restart', (_, response) => {
    control.restart();
    sendJson(response, 200, control.status);
  });
  return routes;
}
