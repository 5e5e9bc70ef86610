// Exports the rows that the person asks for as CSV, a piece at a time.
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { count, messageOf } from '../../../base/text.ts';
import { RESULT_GONE } from '../../../protocol/view-protocol.ts';
import { CopyBox, Loading, Problem } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { download } from '../../../ui/requests.ts';
import type { CsvPage } from '../types.ts';
import type { PageSource } from './source.ts';

/** A text box stalls the page on more than this. */
const MAX_COPY_LENGTH = 10_000_000;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';
const MOVED = 'Rows came or went during the export, so it may repeat some rows or lack some.';

interface ExportState {
  /** The request that `copy` answers, as JSON. */
  asked?: string;
  exported?: number;
  error?: string;
  copy?: string;
}

/** Exports all rows of a request as CSV: a download where the host offers one, else text to copy. */
export function useExport(
  source: PageSource,
  request: JsonObject | undefined,
  title: string | undefined,
): { start(): void; unavailable: boolean; report: VNode } {
  const { offers } = useHost();
  const [state, setState] = useState<ExportState>({});
  const asked = JSON.stringify(request);
  // A failure says nothing about other rows, and a refresh mends a result that had gone.
  useLayoutEffect(() => setState((before) => (before.error === undefined ? before : {})), [asked]);
  useLayoutEffect(() => setState((before) => (before.error === RESULT_GONE ? {} : before)), [source]);

  async function run(): Promise<ExportState> {
    let text = '';
    // In a database, each piece names the row that the next starts with if nothing changes.
    let expected: number | undefined;
    let hasMoved = false;
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      setState({ exported: offset });
      const page: CsvPage = await source({ ...request, csv: true, offset });
      text += page.text;
      offset = page.next;
      hasMoved ||= expected != null && expected !== page.seams?.[0];
      expected = page.seams?.[1];
      if (!offers.download && text.length > MAX_COPY_LENGTH) {
        return { error: 'This host cannot save files, and this is too much to copy. Filter the table first.' };
      }
    }
    const warned = hasMoved ? { error: MOVED } : {};
    if (!offers.download) return { asked, copy: text, ...warned };
    return download(title || 'table', 'csv', 'text/csv', { text: BYTE_ORDER_MARK + text }).then(
      () => warned,
      (error: unknown) => ({ asked, error: messageOf(error), ...(text.length <= MAX_COPY_LENGTH && { copy: text }) }),
    );
  }

  return {
    start: () => void run().then(setState, (error: unknown) => setState({ error: messageOf(error) })),
    unavailable: !request || state.exported !== undefined,
    report: (
      <>
        {state.exported !== undefined && <Loading>Exporting: {count(state.exported, 'row')} so far…</Loading>}
        {state.error && <Problem message={state.error} />}
        {state.copy !== undefined && state.asked === asked && <CopyBox label="The table as CSV" text={state.copy} />}
      </>
    ),
  };
}
