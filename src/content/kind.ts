import type { Fields, Intake } from '../base/intake.ts';
import type { Grid, KindName, Part, Payload, RichDict, View } from '../rich-content/dict.ts';

/** The server's half of a kind. Payloads never change after `parse`, so work on one may be cached in a WeakMap. */
export interface Kind<Name extends KindName> {
  /** Checks and copies the payload's keys. Parsing its own output gives an equal payload. */
  parse(fields: Fields, intake: Intake): Payload<Name>;

  /** What the model is told, in at most `room` characters. `room` is small for one part among many. */
  summarize(payload: Payload<Name>, room: number, summarizePart: (index: number, room: number) => string): string;

  /** The content as rows, which the model can page, sort and filter. Never holds image data. */
  grid(payload: Payload<Name>): Grid;

  /** What the viewer first draws from, aiming at `room` characters of JSON. A larger view is fetched by handle. */
  view(payload: Payload<Name>, room: number, viewPart: (index: number, room: number) => Part): View<Name>;

  /** Answers the view's `page(query)` with JSON. The query is untrusted: check it, and bound the answer. */
  page?(payload: Payload<Name>, query: Fields): unknown;

  /** The rich content inside this one, in the order of the indexes above. */
  parts?(payload: Payload<Name>): readonly RichDict[];
}
