// What the model is first told of a text: its size, a diff's files, and as many of its first lines as fit.
import { clip, count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Work } from '../../../base/work.ts';
import { changeCounts, type DiffFile, diffExtent } from '../document/diff.ts';
import type { CodeDocument } from '../document/document.ts';
import type { Lines } from '../document/lines.ts';
import { visibleText } from '../document/terminal.ts';
import { NOUNS } from '../languages.ts';
import type { CodePayload } from '../types.ts';
import { headersOf } from './grid.ts';
import { levelCounts, logBody } from './log-summary.ts';

/** With less room than this, all of it goes to the content. */
const LEAST_ROOM_FOR_HINT = 500;
const HOW_TO_READ =
  'To read lines, pass offset (lines to skip, or -200 for the last 200) and limit, or search and around (lines on each side).';
const LEAST_START_LENGTH = 40;
const MAX_REMARK_LENGTH = 300;
const BY_FILE = 'The files, by folder. To read one, filter by the column file, with a limit.';

export function* summarizeText(
  { title, language, remark }: CodePayload,
  document: CodeDocument,
  room: number,
): Work<string> {
  const { lines, log, diff } = document;
  const name = heading(NOUNS[lines.format], title && visibleText(title, 'plain'));
  const written = language && !log && !diff ? ` (${oneLine(visibleText(language, 'plain'), 30)})` : '';
  const size = count(lines.count, 'line');
  let text = `${name}${written}: ${diff ? `${diffExtent(diff.totals)}, in ${size}` : size}.`;
  if (remark) text += ` ${oneLine(remark, MAX_REMARK_LENGTH)}`;
  if (lines.count === 0) return text;

  const hint = room < LEAST_ROOM_FOR_HINT ? '' : `\n${HOW_TO_READ} Columns: ${headersOf(document).join(', ')}.`;
  const end = room - hint.length;
  if (log) {
    text += ` ${levelCounts(log.levels)}`;
    return text + (yield* logBody(lines, log.marks, end - text.length)) + hint;
  }
  if (diff) text = fileList(text, diff.files, end);
  const whole = firstLines(lines, room - text.length - 1);
  if (whole.length === lines.count) return [text, ...whole].join('\n');
  return text + startOf(lines, end - text.length) + hint;
}

/** A line for each file. Where those do not fit, files share the line of their folder, with less said of each. */
function fileList(first: string, files: DiffFile[], room: number): string {
  if (files.length > room) return listWithin(first, files, room, fileLine);
  const withCounts = (file: DiffFile): string =>
    ` (${file.isBinary ? 'binary' : changeCounts(file)}, line ${file.start + 1})`;
  const lists = [files.map(fileLine), folderLines(files, withCounts), [BY_FILE, ...folderLines(files, () => '')]];
  const fitting = lists.map((lines) => [first, ...lines].join('\n')).find((text) => text.length <= room);
  return fitting ?? listWithin(first, files, room, fileLine);
}

/** Such as `src/ui/: list.ts, view.ts`, with what is `said` of each file after its name. */
function folderLines(files: DiffFile[], said: (file: DiffFile) => string): string[] {
  const folders = new Map<string, string[]>();
  for (const file of files) {
    const path = shown(file.path);
    const nameAt = path.lastIndexOf('/') + 1;
    const folder = path.slice(0, nameAt) || './';
    folders.set(folder, [...(folders.get(folder) ?? []), (path.slice(nameAt) || '(no name)') + said(file)]);
  }
  return [...folders].map(([folder, names]) => `${folder}: ${names.join(', ')}`);
}

function shown(name: string): string {
  return oneLine(visibleText(name, 'diff'), 200);
}

function fileLine(file: DiffFile): string {
  const { path, start, status, from, isBinary } = file;
  const notes = [status && (from ? `${status} from ${shown(from)}` : status), `at line ${start + 1}`].filter(Boolean);
  return `${shown(path) || '(no name)'}: ${isBinary ? 'binary' : changeCounts(file)} (${notes.join(', ')})`;
}

function startOf(lines: Lines, room: number): string {
  const left = room - '\nThe first 10,000 lines:\n'.length;
  if (left < LEAST_START_LENGTH) return '';
  const first = firstLines(lines, left);
  const whole = first.join('\n');
  if (whole.length > left / 2) return `\nThe first ${count(first.length, 'line')}:\n${whole}`;
  // The next line is a long one, and its start says more than an empty half would.
  return `\nIt starts:\n${clip([...first, lines.at(first.length).slice(0, left + 1)].join('\n'), left)}`;
}

function firstLines(lines: Lines, room: number): string[] {
  const first: string[] = [];
  for (let left = room + 1; first.length < lines.count; ) {
    const line = lines.at(first.length);
    left -= line.length + 1;
    if (left < 0) break;
    first.push(line);
  }
  return first;
}
