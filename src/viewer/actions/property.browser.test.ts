// An action gets exactly the items that the person chose, in every kind and source, whatever is scrolled or refreshed.
// The judge is a list of records and a set of chosen ids, which know nothing of the page.

import fc from 'fast-check';
import { skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { settled } from '../../../scripts/stage.ts';
import { many, openView } from '../../../test/support/browser.ts';
import { rounds } from '../../../test/support/thorough.ts';
import { PADDING, SUBJECTS } from './subjects.suite.ts';

/** Set these to search further than the suite does. */
const SEED = Number(process.env.SELECTION_SEED ?? 1);
const ROUNDS = Number(process.env.SELECTION_ROUNDS ?? rounds(3));

const SHARE = fc.nat(999).map((thousandths) => thousandths / 1_000);
const GESTURE = fc.record({ scroll: fc.option(SHARE, { freq: 2 }), at: SHARE, to: SHARE, isRange: fc.boolean() });
const CHANGE = fc.record({
  type: fc.constantFrom('insert', 'delete', 'replace', 'move', 'reverse', 'change'),
  hitsChosen: fc.boolean(),
  at: SHARE,
  to: SHARE,
});
/** The person selects, the data changes, and they act: `isHasty` while the new data is still being fetched. */
const ROUND = fc.record({
  gestures: fc.array(GESTURE, { minLength: 1, maxLength: 3 }),
  changes: fc.array(CHANGE, { minLength: 1, maxLength: 2 }),
  confirms: fc.boolean(),
  isHasty: fc.boolean(),
});

const ACTIONS = [
  { label: 'Use', tool: 'use' },
  { label: 'Remove', tool: 'remove', needs: 'some', confirm: 'Remove {count}?', refresh: true },
];
const LONGEST_RANGE = 300;
const FEWEST_RECORDS = 6;

const pickFrom = (list, share) => list[Math.floor(share * list.length)];
const recordOf = (id) => ({ id, name: `r${id}x`, size: 1 });
const sorted = (items) => items.map((item) => JSON.stringify(Object.entries(item).sort()).replace(PADDING, '…')).sort();

/** What is left of `items` when each of `others` is taken out once. */
function beyond(items, others) {
  const left = sorted(others);
  return sorted(items).filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

/** The server's records, and which of them the person has chosen. */
class Model {
  chosen = new Set();
  /** Gives the records in a dragged range. */
  range;
  /** New records get the odd ids, so that some come between the old. */
  #lastId = -1;

  constructor(subject) {
    this.subject = subject;
    this.records = many(subject.total ?? 8, (index) => recordOf(2 * index));
  }

  get items() {
    return this.records.flatMap((record, index) =>
      this.chosen.has(record.id) ? this.subject.item(record, index) : [],
    );
  }

  toggle(index) {
    const { id } = this.records[index];
    if (!this.chosen.delete(id)) this.chosen.add(id);
  }

  change({ type, hitsChosen, at, to }) {
    const { records, chosen } = this;
    const chosenOnes = records.filter(({ id }) => chosen.has(id));
    const record = pickFrom(hitsChosen && chosenOnes.length > 0 ? chosenOnes : records, at);
    const index = records.indexOf(record);
    if (type === 'insert') this.records = records.toSpliced(index, 0, this.#newRecord());
    if (type === 'delete') this.records = records.toSpliced(index, 1);
    if (type === 'replace') this.records = records.with(index, this.#newRecord());
    if (type === 'move') this.records = records.toSpliced(index, 1).toSpliced(to * records.length, 0, record);
    if (type === 'reverse') this.records = records.toReversed();
    if (type === 'change') this.records = records.with(index, { ...record, size: record.size + 1 });
    if (type === 'change' && this.subject.knownByValue) chosen.delete(record.id);
  }

  removeChosen() {
    this.records = this.records.filter(({ id }) => !this.chosen.has(id));
  }

  /** Brings the choice up to date with the records. */
  settle() {
    while (this.records.length < FEWEST_RECORDS) this.records = [...this.records, this.#newRecord()];
    const kept = this.range?.(this.records) ?? this.records.filter(({ id }) => this.chosen.has(id));
    this.chosen = new Set(kept.map(({ id }) => id));
  }

  #newRecord() {
    this.#lastId += 2;
    return recordOf(this.#lastId);
  }
}

/** Shows a subject as a live view, and gives a person's hands on it. Each gesture is also made in the model. */
async function open(subject, model) {
  const calls = [];
  const server = { turn: 0, delayMs: 0 };
  const publish = async () => {
    model.settle();
    await subject.store?.(model.records);
    server.turn++;
  };
  const make = () => {
    const content = subject.show(model.records, server.turn);
    const live = content.withActions(ACTIONS).withRefresh({ tool: 'subject', on: 'records://all' });
    return skillSuccess(`Turn ${server.turn}.`, { __rich__: live });
  };
  const use = ({ selection }) => skillSuccess(`Call ${calls.push(subject.itemsIn?.(selection) ?? selection)}.`);
  const remove = async (args) => {
    model.removeChosen();
    await publish();
    return use(args);
  };
  const intercept = (forward) => async (method, params, signal) => {
    if (params.arguments?.ask) await new Promise((resolve) => setTimeout(resolve, server.delayMs));
    return forward(method, params, signal);
  };
  await subject.start?.();
  await publish();
  const opened = await openView(make, { tools: { use, remove }, prepare: subject.prepare, intercept });
  const { page, view, button, sees, text, vitrine } = opened;
  const rest = () => settled(page, view);

  /** The rows that are drawn, each with its record's index. Equal rows are told apart by their places in the table. */
  async function drawnRows() {
    const read = (elements) =>
      elements.map((element) => ({
        name: /r\d+x/.exec(element.textContent)?.[0],
        place: element.ariaRowIndex - 2,
        isSelected: element.matches('[aria-selected="true"], [aria-pressed="true"], :has(:checked)'),
      }));
    await expect.poll(() => view.locator('.table-pending').count(), { interval: 10 }).toBe(0);
    const rows = (await view.locator(subject.rows).evaluateAll(read)).filter(({ name }) => name);
    const indexOf = ({ name, place }) =>
      subject.isTable ? place : model.records.findIndex((each) => each.name === name);
    return rows.map((row) => ({ ...row, index: indexOf(row) }));
  }

  async function click(row, ...modifiers) {
    const { name } = model.records[row.index];
    const byPlace = view.locator(`[aria-rowindex="${row.index + 2}"]`);
    const element = subject.isTable ? byPlace : view.locator(subject.rows).filter({ hasText: name });
    await (subject.target ? element.locator(subject.target) : element).click({ modifiers });
  }

  async function scroll(share, rows = 0) {
    const move = (element, to) =>
      new Promise((resolve) => {
        element.scrollTop = to.share === undefined ? element.scrollTop + to.rows * 26 : to.share * element.scrollHeight;
        requestAnimationFrame(() => requestAnimationFrame(resolve));
      });
    await view.locator(subject.scroller).evaluate(move, { share, rows });
    await rest();
  }

  return {
    calls,

    async select({ scroll: share, at, to, isRange }) {
      const places = [...model.records.keys()];
      if (subject.drag) {
        model.range = await subject.drag(opened, model.records, [pickFrom(places, at), pickFrom(places, to)]);
        return model.settle();
      }
      if (subject.toggle) {
        await subject.toggle(opened, model.records, pickFrom(places, at));
        return model.toggle(pickFrom(places, at));
      }
      const scrolls = subject.scroller && subject.total > 100;
      if (scrolls && share !== null) await scroll(share);
      const first = pickFrom(await drawnRows(), at);
      await click(first);
      model.toggle(first.index);
      // A selection has at most a thousand items, and these ranges keep below that.
      if (!isRange || !subject.scroller || model.chosen.size > 2 * LONGEST_RANGE) return;
      if (scrolls) await scroll(undefined, (2 * to - 1) * LONGEST_RANGE);
      const last = pickFrom(await drawnRows(), to);
      await click(last, 'Shift');
      const [from, end] = [first.index, last.index].sort((one, other) => one - other);
      for (const { id } of model.records.slice(from, end + 1)) model.chosen.add(id);
    },

    /** A hasty person goes on as soon as the refresh's message shows. */
    async refresh(changes, isHasty) {
      for (const change of changes) model.change(change);
      await publish();
      server.delayMs = isHasty ? 100 : 0;
      if (isHasty) vitrine.notifyUpdated('records://all');
      else await button('Refresh').click();
      await view.getByText(`Turn ${server.turn}.`).waitFor();
      if (!isHasty) await rest();
    },

    async ask() {
      await button('Remove').click();
      await sees(`Remove ${model.chosen.size}?`);
    },

    /** Presses a button if it is there. It gives what the tool got, if it ran, and what was selected as the buttons unlocked. */
    async press(name) {
      const before = calls.length;
      const pressAndWait = (main, label) =>
        new Promise((resolve) => {
          const named = (wanted) => [...main.querySelectorAll('button')].find((each) => each.textContent === wanted);
          const check = () =>
            named('Use').ariaDisabled === 'false' && resolve(/\d+ selected/.exec(main.textContent)?.[0]);
          if (!named(label)) return check();
          named(label).click();
          new MutationObserver(check).observe(main, { subtree: true, attributes: true, childList: true });
        });
      const selected = await view.locator('main').evaluate(pressAndWait, name);
      server.delayMs = 0;
      await rest();
      if (calls.length === before) expect(await text()).toContain('The selection changed, so');
      return { got: calls[before], selected };
    },

    async expectDrawnAsChosen() {
      for (const { index, isSelected, name } of subject.rows ? await drawnRows() : []) {
        const record = model.records[index];
        expect(JSON.stringify(subject.item(record, index))).toContain(name);
        expect(isSelected, `${name} is drawn as selected`).toBe(model.chosen.has(record.id));
      }
    },

    async clear() {
      if (await button('Clear').isVisible()) await button('Clear').click();
      model.chosen.clear();
    },
  };
}

test.each(Object.keys(SUBJECTS).map((name, index) => [name, index]))(
  'an action gets exactly what was chosen in %s',
  async (name, index) => {
    const subject = SUBJECTS[name];
    const model = new Model(subject);
    const person = await open(subject, model);

    for (const [count, round] of fc
      .sample(ROUND, { seed: SEED * 100 + index, numRuns: ROUNDS, unbiased: true })
      .entries()) {
      const about = `Round ${count + 1}: ${JSON.stringify(round)}`;
      for (const gesture of round.gestures) await person.select(gesture);
      const chosen = { ids: [...model.chosen].sort().join(), items: model.items };
      expect(sorted((await person.press('Use')).got), about).toEqual(sorted(chosen.items));
      await person.expectDrawnAsChosen();

      const confirms = round.confirms && model.chosen.size > 0;
      if (confirms) await person.ask();
      await person.refresh(round.changes, round.isHasty);
      const [expected, present] = [model.items, model.records.map(subject.item)];
      const written = (items) => JSON.stringify(subject.inAnyOrder ? sorted(items) : items);
      const isAsConfirmed = !subject.confirmsValues || written(expected) === written(chosen.items);
      const isSame = isAsConfirmed && [...model.chosen].sort().join() === chosen.ids;
      const { got, selected } = await person.press(confirms ? 'Confirm' : 'Use');

      if (subject.mayLose) {
        // One equal row is as good as another, so these are judged by their values.
        expect([beyond(got ?? [], chosen.items), beyond(got ?? [], present)], about).toEqual([[], []]);
        if (got && confirms) expect(got.length, about).toBe(chosen.items.length);
        await person.clear();
      } else if (isSame || (!confirms && (got || !round.isHasty))) {
        expect(got && sorted(got), about).toEqual(sorted(expected));
      } else expect(got, about).toBeUndefined();
      if (got && confirms && !subject.mayLose) expect(selected, `Unlocked too soon. ${about}`).toBeUndefined();
      await person.expectDrawnAsChosen();
    }
    expect(person.calls.flat().length).toBeGreaterThan(0);
  },
);
