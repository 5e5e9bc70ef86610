import { type Context, createContext } from 'preact';
import type { Scene } from '../protocol/view-protocol.ts';
import type { DrawnPart, PartLink } from '../ui/view-props.ts';

/** The result that a part belongs to. */
export type Origin = Pick<Scene, 'handle' | 'madeAt'> & Partial<Pick<PartLink, 'askedAt'>>;

export const NO_ORIGIN: Origin = {};

export const OriginContext: Context<Origin> = createContext(NO_ORIGIN);

export interface Shown {
  part: DrawnPart;
  origin: Origin;
}
