// Enters an answer into a generated form, one control at a time.

/** `hands` works one control. A place has the path to the value, and the label that a person would look for. */
export async function enter(node, answer, place, hands) {
  if (node.control === 'list') {
    await hands.resize(place, answer?.length ?? 0);
    for (const [index, item] of (answer ?? []).entries()) await enter(node.item, item, itemPlace(place, index), hands);
  } else if (node.branches) {
    await hands.choose(place, answer?.kind ?? 'None');
    if (!answer) return;
    await enterMembers(node.branches[answer.kind], answer, place, hands);
    for (const kind of ['x', 'y', answer.kind]) await hands.choose(place, kind);
  } else if (node.members) {
    await hands.include(place, answer !== undefined);
    if (answer) await enterMembers(node, answer, place, hands);
  } else {
    await hands[node.control](place, answer);
  }
}

export async function enterMembers({ members }, answer, place, hands) {
  for (const [name, member] of Object.entries(members))
    await enter(member, answer[name], memberPlace(place, name), hands);
}

export const ROOT = { path: [], label: 'Form' };
export const memberPlace = ({ path }, name) => ({ path: [...path, name], label: `F${name.slice(1)}` });
export const itemPlace = ({ path, label }, index) => ({
  path: [...path, String(index)],
  label: `${label} ${index + 1}`,
});

/** What a clock in the zone reads at an instant, as a picker writes it. */
export function clockIn(timeZone, instant) {
  const written = new Date(instant).toLocaleString('sv', { timeZone }).replace(' ', 'T');
  const fraction = String(new Date(instant).getUTCMilliseconds() / 1000).slice(1);
  return fraction ? written + fraction : written.replace(/:00$/, '');
}
