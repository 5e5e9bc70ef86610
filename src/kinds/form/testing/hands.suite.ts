// Two ways to work a generated form's controls. Both leave alone a control that already shows the answer.
import { clockIn, itemPlace, memberPlace } from './enter.suite.ts';

function typing(type, zone) {
  const text = (place, answer) => type(place, String(answer ?? ''));
  return { text, date: text, number: text, instant: (place, answer) => text(place, answer && clockIn(zone, answer)) };
}

export function stateHands(form, zone) {
  const pick = ({ path }, answer) =>
    (answer === undefined || form.at(path).value !== answer) && form.pick(path, answer);
  return {
    ...typing(({ path }, text) => (!text || form.at(path).text !== text) && form.type(path, text), zone),
    check: pick,
    consent: pick,
    menu: pick,
    choose: ({ path }, label) => form.edit(path, { branch: form.at(path).options.indexOf(label) }),
    include({ path }, wanted) {
      if (form.at(path).included === wanted) return;
      if (wanted) form.edit(path, { included: true });
      else form.removeGroup(path);
    },
    resize({ path }, length) {
      if (form.at(path).control === 'checks') form.edit(path, { items: form.at(path).items });
      while (form.at(path).items.length > length) form.removeItem(path, 0);
      for (let { items } = form.at(path); items.length < length; { items } = form.at(path))
        form.edit(path, { items: [...items, { key: (items.at(-1)?.key ?? -1) + 1 }] });
    },
  };
}

const control = (view, label) => view.getByLabel(label, { exact: true }).and(view.locator('input, select, textarea'));
const button = (view, name) => view.getByRole('button', { name, exact: true });
const group = (view, name) => view.getByRole('group', { name, exact: true });
const removers = (view, label) => view.getByRole('button', { name: new RegExp(`^Remove ${label} \\d+$`) });
const chosen = (menu) => menu.evaluate(({ selectedOptions }) => selectedOptions[0].text);
const clickIfThere = async (target) => (await target.count()) > 0 && target.click();

export function browserHands(view, zone) {
  const type = async ({ label }, text) => {
    const box = control(view, label);
    if (text && (await box.inputValue()) === text) return;
    if (!text && /^text/.test(await box.evaluate(({ type }) => type))) await box.fill('x');
    await box.fill(text);
  };
  const check = async ({ label }, answer) => {
    for (const state of [true, answer === true]) await control(view, label).setChecked(state);
    if (answer === undefined) await clickIfThere(button(view, `Clear ${label}`));
  };
  return {
    ...typing(type, zone),
    check,
    consent: check,
    menu: ({ label }, answer) => control(view, label).selectOption({ label: String(answer ?? 'None') }),
    choose: ({ label }, kind) => control(view, `Kind of ${label}`).selectOption({ label: kind }),
    include: ({ label }, wanted) => clickIfThere(button(view, `${wanted ? 'Add to' : 'Remove'} ${label}`)),
    async resize({ label }, length) {
      await button(view, `Add to ${label}`).click();
      while ((await removers(view, label).count()) > length) await removers(view, label).first().click();
      while ((await removers(view, label).count()) < length) await button(view, `Add to ${label}`).click();
    },
  };
}

/** What a person would read off the page. */
export async function readMembers({ members }, place, view) {
  const shown = {};
  for (const [name, member] of Object.entries(members))
    shown[name] = await read(member, memberPlace(place, name), view);
  return shown;
}

async function read(node, place, view) {
  const { label } = place;
  const box = control(view, label);
  if (node.item) {
    const length = await removers(view, label).count();
    return Promise.all(Array.from({ length }, (_, index) => read(node.item, itemPlace(place, index), view)));
  }
  if (node.branches) {
    const kind = await chosen(control(view, `Kind of ${label}`));
    return kind === 'None' ? undefined : { kind, ...(await readMembers(node.branches[kind], place, view)) };
  }
  if (node.members)
    return (await group(view, label).getByText('Left out').count()) > 0 ? undefined : readMembers(node, place, view);
  if (node.control === 'consent') return (await box.isChecked()) || undefined;
  if (node.control === 'check')
    return (await box.locator('../..').getByText('Not set').count()) > 0 ? undefined : box.isChecked();
  const text = node.control === 'menu' ? (await chosen(box)).replace('None', '') : await box.inputValue();
  if (text === '') return undefined;
  if (node.control === 'instant')
    return writtenLike(node, await box.evaluate(({ value }) => new Date(value).toISOString()));
  return typeof node.fallback === 'number' ? Number(text.replace(',', '.')) : text;
}

/** A picker shows a time, and not its spelling. */
function writtenLike({ schema }, instant) {
  return (
    [instant, instant.replace('.000', ''), instant.replace('Z', '000Z')].find(
      (each) => schema.safeParse(each).success,
    ) ?? instant
  );
}
