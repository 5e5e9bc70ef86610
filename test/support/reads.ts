// Reads the rows of a long read back, by what the answer itself tells a model.
const CELL = /("(?:[^"\\]|\\.)*")…?(?: \| |$)|(.*?)(?: \| |$)/gsy;
const ADVICE = /^(For more, pass|Cells with … after|Held at|Times are in)/;

/** The rows of one answer, as records of texts. */
export function rowsIn(answer) {
  const [, header, ...lines] = answer.split('\n').filter((line) => !ADVICE.test(line));
  return lines.map((line) => {
    const cells = [...line.matchAll(CELL)].map(([, quoted, plain]) => (quoted ? JSON.parse(quoted) : plain));
    return Object.fromEntries(header.split(' | ').map((name, at) => [name, cells[at]]));
  });
}

/** All rows of a question, through every page and every piece of a long row. */
export async function wholeRows(read, question) {
  const rows = [];
  for (let place = {}; place; ) {
    const answer = await read({ ...question, ...place });
    const page = rowsIn(answer);
    if (place.cellOffset) for (const [name, rest] of Object.entries(page[0])) rows.at(-1)[name] += rest;
    else rows.push(...page);
    const next = /^Cells with .* offset (\d+) and cellOffset (\d+)|^For more, pass offset (\d+)/m.exec(answer);
    place = next && { offset: Number(next[1] ?? next[3]), cellOffset: Number(next[2] ?? 0) };
  }
  return rows;
}
