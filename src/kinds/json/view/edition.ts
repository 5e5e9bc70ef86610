import type { PartLink, ViewProps } from '../../../ui/view-props.ts';
import type { JsonViewData } from '../types.ts';
import { type Branch, Outline } from './outline.ts';

/** At first, as much is open as shows about this many rows. */
const OPENING_ROWS = 14;

/** The value as one result has it. Each refresh gives another. */
export interface Edition extends ViewProps<JsonViewData> {
  outline: Outline;
  /** The matches of the search that was drawn when the refresh came. */
  matches?: Outline | undefined;
}

export function firstEdition({ view, link }: ViewProps<JsonViewData>): Edition {
  const outline = new Outline(link, view.root);
  const waiting = [outline.root];
  for (const { members, node } of waiting) {
    const containers = [...members.values()].filter(({ size }) => size > 0);
    for (const branch of containers) {
      // The list in an envelope is what the person came for. If it is last, it pushes nothing out of sight.
      const isLast = branch.node.at === members.size - 1;
      const isMain =
        isLast &&
        outline.length <= OPENING_ROWS &&
        containers.every((each) => each === branch || each.size < branch.size);
      const fits = outline.length + branch.size <= OPENING_ROWS && (node.type === 'object' || members.size === 1);
      if (branch.members.size === 0 || !(isMain || fits)) continue;
      branch.setOpen(true);
      waiting.push(branch);
    }
  }
  return { view, link, outline };
}

/** A refresh's edition, open where the one before is, and with the rows in sight fetched so that none flickers. */
export async function nextEdition(props: ViewProps<JsonViewData>, before: Outline): Promise<Edition> {
  if (before.length === 0) return firstEdition(props);
  const outline = new Outline(props.link, props.view.root);
  const stateOf = (): string[] => [
    before.slotAt(before.active).branch?.path ?? '',
    ...before.openBranches().map(({ path }) => path),
  ];
  // The person may open more while this waits.
  for (let copied = ''; copied !== JSON.stringify(stateOf()); ) {
    const paths = stateOf();
    copied = JSON.stringify(paths);
    const [active = '', ...open] = paths;
    // If that fails, what came with the view can still be opened.
    const found = await outline.locate(paths).catch(() => outline.fetched());
    for (const branch of outline.openBranches()) branch.setOpen(false);
    for (const path of open) found.get(path)?.setOpen(true);
    outline.active = active && found.has(active) ? (found.get(active) as Branch).row : before.active;
    // The list tries again, and says why it cannot.
    await outline.load(before.drawn).catch(() => {});
  }
  return { ...props, outline };
}

/** Keeps the selected values in sight where a refresh has moved them. `moves` has each by the path that it had. */
export function showMoved(moves: Map<string, Branch>, before: Outline, after: Outline): void {
  const old = before.fetched();
  const oldActive = before.slotAt(before.active).branch?.path ?? '';
  const active = moves.get(oldActive) ?? after.slotAt(after.active).branch;
  for (const [path, moved] of moves) {
    let [from, to]: (Branch | undefined)[] = [old.get(path), moved];
    for (; from && to; [from, to] = [from.parent, to.parent]) if (from.isOpen) to.setOpen(true);
  }
  if (active) after.active = active.row;
}

/** The matches of a search. If a refresh is why it runs again, they are open where they were. */
export async function matchesOf(link: PartLink, search: string, before: Outline): Promise<Outline> {
  const outline = await Outline.ofMatches(link, search);
  if (before.search !== search) return outline;
  const reopen = async (from: Branch, to: Branch): Promise<void> => {
    for (const open of from.opened) {
      await outline.loadMember(to, open.node.at);
      const same = [...to.members.values()].find(({ path }) => path === open.path);
      same?.setOpen(true);
      if (same) await reopen(open, same);
    }
  };
  await reopen(before.root, outline.root);
  await outline.load(before.drawn);
  outline.active = before.active;
  return outline;
}
