// `RichContent`, the value that an author's tool returns for the person to see, with a constructor for each kind.
import { isRecord } from '../base/intake.ts';
import { contentOptions } from '../base/options.ts';
import { type Parsed, parseContent, parsedContents, withControls } from '../content/parse.ts';
import { buildForm, type FormOptions } from '../kinds/form/server/build.ts';
import { buildImage, type ImageOptions, readImageFile } from '../kinds/image/server/build.ts';
import type { MetricInput } from '../kinds/metrics/types.ts';
import { PIVOT_KEYS } from '../kinds/pivot/read-layout.ts';
import type { PivotSpec } from '../kinds/pivot/types.ts';
import type { SwatchInput } from '../kinds/swatches/types.ts';
import { buildTable, buildTableFrom, type TableOptions } from '../kinds/table/server/build.ts';
import type { TreeNodeInput } from '../kinds/tree/types.ts';
import type { Action, Refresh } from '../protocol/part.ts';
import { INSPECT, inspectContent, showContent } from './as-value.ts';
import { type AutoOptions, autoDict, type BytesOptions, type FileOptions, readingOptions } from './auto.ts';
import { builtInKinds, processKinds, publicDict } from './built-in-kinds.ts';
import type { DataPart, KindName, RichDict } from './dict.ts';

export type RichContentKind = KindName;
export const RichContentKind: { readonly [Name in KindName as Capitalize<Name>]: Name } = {
  Chart: 'chart',
  Code: 'code',
  Dashboard: 'dashboard',
  Form: 'form',
  Gallery: 'gallery',
  Image: 'image',
  Json: 'json',
  Markdown: 'markdown',
  Metrics: 'metrics',
  Pivot: 'pivot',
  Swatches: 'swatches',
  Table: 'table',
  Tree: 'tree',
};

export interface TitleOptions {
  title?: string | undefined;
}

export interface ChartOptions {
  /** The table that a Vega-Lite specification draws, in place of data of its own. It may stay in a database. */
  data?: RichContent | RichDict<'table'> | undefined;
}

export interface MetricsOptions {
  /** The table from which figures such as `{ op: 'sum', column: 'total' }` are worked out. It may stay in a database. */
  data?: RichContent | RichDict<'table'> | undefined;
}

export interface PivotOptions {
  /** The table whose rows it sums up, which may stay in a database. Without one, it takes its dashboard's. */
  data?: RichContent | RichDict<'table'> | undefined;
}

export interface CodeOptions extends TitleOptions {
  /** A language's name or file extension, `diff` or `log`. One that is not known is drawn as plain text. */
  language?: string | undefined;
}

export interface DashboardOptions extends TitleOptions {
  /** Columns in a wide frame, 1 to 12. A narrow frame has fewer. Default 2. */
  columns?: number | undefined;
  /** With `tabs`, each part has a tab, which is named by its title. Default `grid`. */
  layout?: 'grid' | 'tabs' | undefined;
  /** The table of each chart, metric and pivot that has no data of its own. Parts that share it filter one another. */
  data?: RichContent | RichDict<'table'> | undefined;
  /** The columns of `data` that get a control above the parts. */
  filters?: readonly string[] | undefined;
}

/**
 * Something for the person to see. It is immutable: constructors check and copy their input, and throw a `TypeError`
 * that names the place and the cause. Two are deeply equal if their content is.
 */
export class RichContent<Kind extends string = RichContentKind> {
  readonly kind: Kind;
  readonly #parsed: Parsed;

  private constructor(parsed: Parsed) {
    this.kind = parsed.content.kind as Kind;
    this.#parsed = parsed;
    parsedContents.set(this, parsed);
    showContent(this, parsed.content);
  }

  static {
    Object.defineProperty(RichContent.prototype, INSPECT, { value: inspectContent });
  }

  static #of<Kind extends RichContentKind>(kind: Kind, payload: object): RichContent<Kind> {
    return new RichContent(parseContent(processKinds, { ...payload, kind }, builtInKinds.get(kind)));
  }

  /** Validates and reverses `toDict()`. It refuses a misspelt key of the dict, and drops one that is like none. */
  static fromDict(dict: unknown): RichContent {
    return new RichContent(parseContent(processKinds, dict));
  }

  /** Records, CSV, JSON or other text, as the kind that suits it. When in doubt it is JSON or text, and loses nothing. */
  static auto(value: unknown, options?: AutoOptions): RichContent {
    const checked = readingOptions('auto', options);
    if (value instanceof RichContent) return value;
    return RichContent.fromDict(autoDict(value, checked));
  }

  /** A CSV, TSV, JSON, JSON Lines, xlsx, Parquet or other text file, as the kind that suits it. */
  static async fromFile(path: string | URL, options?: FileOptions): Promise<RichContent> {
    const { fileDict } = await import('./from-file.ts');
    return RichContent.fromDict(await fileDict(path, options));
  }

  /** As `fromFile`, for the bytes of a file. They must not change until the promise settles. */
  static async fromBytes(bytes: Uint8Array | ArrayBuffer, options?: BytesOptions): Promise<RichContent> {
    const { bytesDict } = await import('./from-file.ts');
    return RichContent.fromDict(await bytesDict(bytes, options));
  }

  /** A Vega-Lite specification (v5 or v6) or a Chart.js configuration, with its data inline or given as `data`. */
  static chart(spec: object, options?: ChartOptions): RichContent<'chart'>;
  /** So that it can be passed to `map`, which adds an index. */
  static chart(spec: object): RichContent<'chart'>;
  static chart(spec: object, options?: unknown): RichContent<'chart'> {
    const given = typeof options === 'number' ? undefined : (options as ChartOptions | undefined);
    return RichContent.#of('chart', { spec, ...contentOptions('chart', given, ['data']) });
  }

  /** A table from headers and rows of the same length. */
  static table(
    headers: readonly string[],
    rows: readonly (readonly unknown[])[],
    options?: TableOptions,
  ): RichContent<'table'>;
  /** A table from objects, with a column for each key in order of first use. Keys such as 2023 come last. */
  static table(records: readonly object[], options?: TableOptions): RichContent<'table'>;
  static table(...input: unknown[]): RichContent<'table'> {
    return RichContent.#of('table', buildTable(input));
  }

  /** A table from a cursor, a stream or any other iterable of objects, which are packed as they come. */
  static async tableFrom(
    records: Iterable<object> | AsyncIterable<object>,
    options?: TableOptions,
  ): Promise<RichContent<'table'>> {
    return RichContent.#of('table', await buildTableFrom(records, options));
  }

  /** Figures for each group of a table's rows, down and across, with subtotals and totals. */
  static pivot(spec: PivotSpec, options?: PivotOptions): RichContent<'pivot'> {
    return RichContent.#of('pivot', {
      ...contentOptions('pivot', spec, PIVOT_KEYS),
      ...contentOptions('pivot', options, ['data']),
    });
  }

  static image(bytes: Uint8Array | ArrayBuffer, mime = 'image/png', options?: ImageOptions): RichContent<'image'> {
    return RichContent.#of('image', buildImage(bytes, mime, options));
  }

  /** The MIME type defaults to that of the bytes, else the extension's, and `alt` to the file's name. */
  static async imageFromFile(path: string | URL, mime?: string, options?: ImageOptions): Promise<RichContent<'image'>> {
    return RichContent.#of('image', await readImageFile(path, mime, options));
  }

  /** Images, captioned by their `alt`. */
  static gallery(images: readonly (RichContent | RichDict)[], options?: TitleOptions): RichContent<'gallery'> {
    return RichContent.#of('gallery', { images, ...contentOptions('gallery', options, ['title']) });
  }

  /** A form from JSON Schema or a Standard Schema. Unlike elicitation, it never pauses the call. */
  static form(schema: object, options?: FormOptions): RichContent<'form'> {
    return RichContent.#of('form', buildForm(schema, options));
  }

  static tree(nodes: readonly TreeNodeInput[], options?: TitleOptions): RichContent<'tree'> {
    return RichContent.#of('tree', { nodes, ...contentOptions('tree', options, ['title']) });
  }

  static swatches(
    items: readonly SwatchInput<RichContent | RichDict>[],
    options?: TitleOptions,
  ): RichContent<'swatches'> {
    return RichContent.#of('swatches', { items, ...contentOptions('swatches', options, ['title']) });
  }

  /** Headline figures. Each is given, or is worked out from `data`, or else from that of the nearest dashboard. */
  static metrics(items: readonly MetricInput[], options?: MetricsOptions): RichContent<'metrics'>;
  /** So that it can be passed to `map`, which adds an index. */
  static metrics(items: readonly MetricInput[]): RichContent<'metrics'>;
  static metrics(items: readonly MetricInput[], options?: unknown): RichContent<'metrics'> {
    const given = typeof options === 'number' ? undefined : (options as MetricsOptions | undefined);
    return RichContent.#of('metrics', { items, ...contentOptions('metrics', given, ['data']) });
  }

  /** Raw HTML in it shows as text, and links open through the host. */
  static markdown(text: string): RichContent<'markdown'>;
  static markdown(text: string, options?: unknown): RichContent<'markdown'> {
    refuseOptions('markdown', options);
    return RichContent.#of('markdown', { text });
  }

  /** Any value as a tree that folds. The model reads it by path, and questions its arrays of records as tables. */
  static json(value: unknown, options?: TitleOptions): RichContent<'json'> {
    return RichContent.#of('json', { value, ...contentOptions('json', options, ['title']) });
  }

  /** Source code, a diff, a log or plain text, in numbered lines. */
  static code(text: string, options?: CodeOptions): RichContent<'code'> {
    return RichContent.#of('code', { text, ...contentOptions('code', options, ['title', 'language']) });
  }

  static dashboard(
    components: readonly (RichContent<string> | RichDict | RichDict<string> | DataPart)[],
    options?: DashboardOptions,
  ): RichContent<'dashboard'> {
    return RichContent.#of('dashboard', {
      components,
      ...contentOptions('dashboard', options, ['title', 'columns', 'layout', 'data', 'filters']),
    });
  }

  /** A copy with buttons. Each calls its tool with its `arguments` plus `selection`, the selected items. */
  withActions(actions: readonly Action<object>[]): RichContent<Kind> {
    return new RichContent(withControls(this.#parsed, { actions }));
  }

  /** A copy that calls a tool and is replaced by the result: at a button, and unasked with `everyMs` or `on`. */
  withRefresh(refresh: Refresh<object, string | URL>): RichContent<Kind> {
    return new RichContent(withControls(this.#parsed, { refresh }));
  }

  /** A copy that takes `span` columns of a dashboard. */
  withSpan(span: number): RichContent<Kind> {
    return new RichContent(withControls(this.#parsed, { span }));
  }

  /** A fresh JSON-safe copy: `{ kind, ...payload }`. */
  toDict(): RichDict<Kind> {
    return publicDict(this.#parsed.content) as unknown as RichDict<Kind>;
  }

  toJSON(): RichDict<Kind> {
    return this.toDict();
  }
}

/** For content that the package has checked or held. */
export function richContentOf<Kind extends string>(parsed: Parsed): RichContent<Kind> {
  const checked = {};
  parsedContents.set(checked, parsed);
  return RichContent.fromDict(checked) as RichContent<string> as RichContent<Kind>;
}

/** For a constructor that takes none. What is no object may be the index that `map` passes. */
function refuseOptions(kind: RichContentKind, options: unknown): void {
  if (isRecord(options)) contentOptions(kind, options, []);
}
