import type { Fields, Intake } from '../base/intake.ts';
import type { Grid } from '../data/grid.ts';
import type { Controls, Part } from '../protocol/part.ts';

/** Checked content of any kind. Its other keys are that kind's payload. */
export interface AnyContent extends Controls {
  kind: string;
}

/** An intake that can also read rich content inside rich content. */
export interface ContentIntake extends Intake {
  /** Takes a `RichContent` or its dict. */
  part(value: unknown): AnyContent;
}

/** The server's half of a kind. Payloads never change after `parse`, so work on one may be cached in a WeakMap. */
export interface Kind<Payload = unknown, View = unknown> {
  /** Checks and copies the payload's keys. Parsing its own output gives an equal payload. */
  parse(fields: Fields, intake: ContentIntake): Payload;

  /** What the model is told, in at most `room` characters. `room` is small for one part among many. */
  summarize(payload: Payload, room: number, summarizePart: (index: number, room: number) => string): string;

  /** The content as rows, which the model can page, sort and filter. Never holds image data. */
  grid(payload: Payload): Grid;

  /** What the viewer first draws from, aiming at `room` characters of JSON. A larger view is fetched by handle. */
  view(payload: Payload, room: number, viewPart: (index: number, room: number) => Part): View;

  /** Answers the view's `page(query)` with JSON. The query is untrusted: check it, and bound the answer. */
  page?(payload: Payload, query: Fields): unknown;

  /** The rich content inside this one, in the order of the indexes above. */
  parts?(payload: Payload): readonly AnyContent[];
}
