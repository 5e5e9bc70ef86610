// Opens what was stored in formats 1 and 2. Nothing else in the library knows those formats.

import { toUint8Array } from 'js-base64';
import type { Json, Step } from '../base/json.ts';
import { runInSlices } from '../base/work.ts';
import { type CellTable, CellTableBuilder } from '../data/cells/cell-table.ts';
import type { Zones } from '../data/column-info.ts';
import type { ByteReader } from './frames.ts';
import { type HeldFile, proxiedFiles } from './records.ts';
import { FORMAT, type NamedValue, type StoredResult, UnreadableError } from './store.ts';

/** In format 2 a table's rows are on lines that start with this. No JSON formatter indents so. */
const ROWS_MARK = ' \t';
const PIECE_BYTES = 64 * 1024;

/** Content of these formats, in which only a dashboard holds other parts. */
type OlderPart = StoredResult['content'];
type OlderFile = HeldFile | { uri: string; mimeType?: string; blob: string };

/** The value in today's format. `zones` are for format 1, which has none of its own. */
export function inCurrentFormat(stored: StoredResult, zones: () => Zones): StoredResult {
  if (stored.format === FORMAT) return stored;
  if (stored.format !== 1 && stored.format !== 2) {
    throw stored.format > FORMAT ? UnreadableError.ofLaterFormat(stored.format) : UnreadableError.damaged();
  }
  const {
    textOnly,
    details,
    original,
    files = [],
    content,
    ...rest
  } = stored as StoredResult & { files?: OlderFile[] };
  const common = { ...rest, format: FORMAT, ...(!stored.timeZone && zones()) } as const;
  if (textOnly && content.text === '') return { ...common, type: 'selection', content: selectionIn(details ?? '') };
  if (textOnly) return { ...common, type: 'text', content, ...{ text: details } };

  const named: NamedValue[] = [];
  const marked = mapParts(content, ['content'], (part, place) => {
    // An author could not take a name that was built in, and of those kinds only the image had the key `data`.
    if ('data' in part && part.kind !== 'image') return { ...part, own: true };
    if (part.kind === 'table') named.push({ as: 'rows', width: part.headers.length, places: [[...place, 'rows']] });
    return part;
  });
  return {
    ...common,
    type: 'result',
    content: marked,
    named: Object.fromEntries(named.map((table, index) => [`table.${index}`, table])),
    ...(details !== undefined && { details }),
    ...proxiedFiles(original, files.map(withBytes)),
  };
}

/** A selection was a text with nothing to draw: either row numbers, or the JSON of a filter. */
function selectionIn(details: string): OlderPart {
  return details.startsWith('{') ? { filter: JSON.parse(details) } : { rows: details };
}

function withBytes(file: OlderFile): HeldFile {
  if (!('blob' in file)) return file;
  const { blob, ...label } = file;
  return { ...label, bytes: toUint8Array(blob) };
}

/** A copy in which each part but a dashboard has been through `change`. */
function mapParts(part: OlderPart, place: Step[], change: (part: OlderPart, place: Step[]) => OlderPart): OlderPart {
  if (!Array.isArray(part.components)) return change(part, place);
  const components = part.components.map((inner, index) => mapParts(inner, [...place, 'components', index], change));
  return { ...part, components };
}

/** Reads a file or a key of these formats, which is JSON. Rows on marked lines are packed as they come. */
export async function parseJsonBytes(start: Uint8Array, more: ByteReader): Promise<StoredResult> {
  const tables: CellTable[] = [];
  /** In the JSON that is left, a table's rows are this string and the table's index. */
  const standIn = crypto.randomUUID();
  let rest = '';
  let builder: CellTableBuilder | undefined;
  for await (const line of linesOf(start, more)) {
    if (line.startsWith(ROWS_MARK)) {
      const rows = parse<Json[][]>(`[${line.slice(0, line.lastIndexOf(']') + 1)}]`);
      builder ??= new CellTableBuilder(rows[0]?.length ?? 0);
      await runInSlices(builder.add(rows));
      continue;
    }
    if (builder) rest += `"${standIn}",${tables.push(await runInSlices(builder.build())) - 1}`;
    builder = undefined;
    rest += line;
  }
  const stored = parse<StoredResult>(rest);
  if (tables.length === 0) return stored;
  const withTable = (part: OlderPart): OlderPart =>
    part.rows?.[0] === standIn ? { ...part, rows: tables[part.rows[1]] } : part;
  return { ...stored, content: mapParts(stored.content, [], withTable) };
}

/** `readline` would also break at U+2028, which JSON leaves inside its strings. */
async function* linesOf(start: Uint8Array, more: ByteReader): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = '';
  for (let piece = start; piece.length > 0; piece = await more.take(PIECE_BYTES)) {
    const lines = decoder.decode(piece, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines;
  }
  yield unfinished;
}

function parse<Value>(json: string): Value {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw UnreadableError.damaged(cause);
  }
}
