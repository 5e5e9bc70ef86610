// The catalog holds every resource and template. It finds the one that answers a URI, and keeps their order for lists.
import { describe } from '../base/intake.ts';
import { canonical, UNDECODABLE } from '../template/canonical.ts';
import { TemplateRouter } from '../template/router.ts';
import { MAX_URI_LENGTH } from '../template/uri-template.ts';
import type { Vars } from '../template/vars.ts';
import type { Definition, Registration, StaticDefinition, TemplateDefinition } from './definition.ts';
import { hidesSegments, isLooseFileUri, normalized, uriKey, withFirstSegment } from './uris.ts';

/** What answers a URI. */
export type Found = { definition: StaticDefinition; vars?: undefined } | { definition: TemplateDefinition; vars: Vars };

export class Catalog {
  readonly statics: SerialList<StaticDefinition> = new SerialList();
  readonly templates: SerialList<TemplateDefinition> = new SerialList();
  /** The templates that list their instances. */
  readonly listers: SerialList<TemplateDefinition> = new SerialList();
  readonly #byUri = new Map<string, StaticDefinition>();
  readonly #bySource = new Map<string, TemplateDefinition>();
  readonly #router = new TemplateRouter<TemplateDefinition>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  addStatic(definition: StaticDefinition): Registration {
    const { uri } = definition;
    const fault = uriFault(uri);
    if (fault) throw new TypeError(`Invalid resource URI ${describe(uri)}: ${fault}.`);
    const key = uriKey(uri);
    checkDefinition(definition, uri, this.#byUri.has(key));
    this.#byUri.set(key, definition);
    return this.#registration([this.statics.add(definition), () => this.#byUri.delete(key)]);
  }

  addTemplate(definition: TemplateDefinition): Registration {
    const source = String(definition.template);
    checkDefinition(definition, source, this.#bySource.has(source));
    this.#bySource.set(source, definition);
    return this.#registration([
      this.#router.add(definition.template, definition),
      () => this.#bySource.delete(source),
      definition.unlisted ? undefined : this.templates.add(definition),
      definition.list && this.listers.add(definition),
    ]);
  }

  findStatic(uri: string): Found | undefined {
    const definition = this.#byUri.size > 0 ? this.#byUri.get(uriKey(uri)) : undefined;
    return definition && { definition };
  }

  /** As `find`, for a URI that is already normalised. */
  findNormalized(href: string): Found | undefined {
    if (href.length > MAX_URI_LENGTH) return undefined;
    const definition = this.#byUri.get(canonical(href));
    if (definition) return { definition };
    const routed = this.#router.match(href);
    return routed && { definition: routed.value, vars: routed.vars };
  }

  /** Normalising spoils some URIs, such as `db://host:name`, so one that then matches nothing is tried as written. */
  find(uri: string): Found | undefined {
    const href = this.#spelling(uri);
    const found = href === undefined ? undefined : this.findNormalized(href);
    return found ?? (href === uri || hidesSegments(uri) ? undefined : this.findNormalized(uri));
  }

  /** A key that is equal for all spellings of a URI that read the same resource. */
  keyOf(uri: string): string {
    return canonical(this.#spelling(uri) ?? uri);
  }

  /**
   * The form of a URI that is matched. Parsing takes the start of `file://README.md` for a host and rewrites it. A
   * variable must never get the rewritten text, since that may name another file.
   */
  #spelling(uri: string): string | undefined {
    const href = normalized(uri);
    if (href === uri || !isLooseFileUri(uri)) return href;
    const parsed = href === undefined ? undefined : this.findNormalized(href);
    const host = href?.split('/')[2] ?? '';
    const hostIsLiteral = !parsed?.vars || String(parsed.definition.template).startsWith(`file://${host || '/'}`);
    if (parsed && hostIsLiteral) return href;
    const written = withFirstSegment(uri);
    if (written !== undefined && this.findNormalized(written)) return written;
    return hostIsLiteral || host === '' ? href : undefined;
  }

  template(source: string): TemplateDefinition | undefined {
    return this.#bySource.get(source);
  }

  /** The template that `uri` copies with a variable not filled in. Encoded braces are a value, as expansion gives them. */
  unexpanded(uri: string): TemplateDefinition | undefined {
    if (!uri.includes('{')) return undefined;
    const copied = this.#bySource.get(uri);
    if (copied) return copied;
    const found = this.find(uri);
    if (!found?.vars) return undefined;
    const names = new Set(uri.match(/{[^{}"]*}/g)?.flatMap((expression) => expression.split(/^{[+#./;?&]?|[,:*}]/)));
    return found.definition.template.variables.some(({ name }) => names.has(name)) ? found.definition : undefined;
  }

  /** Announces an addition, and gives the means to take it back by running the steps of `undo`. */
  #registration(undo: ((() => unknown) | undefined)[]): Registration {
    this.#onChange();
    let isRemoved = false;
    return {
      remove: () => {
        if (isRemoved) return;
        isRemoved = true;
        this.#onChange();
        for (const step of undo) step?.();
      },
    };
  }
}

function uriFault(uri: unknown): string | undefined {
  if (typeof uri !== 'string') return 'it is not a string';
  if (uri.length > MAX_URI_LENGTH) return 'it is longer than the limit of 64 KiB';
  if (/[{}]/.test(uri)) return 'it has braces, so it belongs in vitrine.template()';
  if (/[\s\p{Cc}]/u.test(uri)) return 'spaces and control characters must be percent-encoded';
  if (UNDECODABLE.test(canonical(uri))) return 'a "%" does not start percent-encoded UTF-8';
  return normalized(uri) === undefined ? 'it is not an absolute URI, such as config://app' : undefined;
}

function checkDefinition({ description, read }: Definition & { read: unknown }, source: string, taken: boolean): void {
  if (taken) throw new Error(`${source} is already registered.`);
  if (typeof description.name !== 'string' || description.name === '') throw new TypeError(`${source} needs a name.`);
  if (typeof read !== 'function') throw new TypeError(`${source} needs a read function, not ${describe(read)}.`);
}

interface Entry<Value> {
  /** Rises with each addition and is never used again, so it marks a place in the list whatever comes and goes. */
  serial: number;
  value: Value | undefined;
}

/** Values in the order added, which can be walked from any earlier place. */
class SerialList<Value> {
  #entries: Entry<Value>[] = [];
  #serial = 0;
  #removed = 0;

  /** Returns a function that removes the value. Call it once. */
  add(value: Value): () => void {
    const entry: Entry<Value> = { serial: ++this.#serial, value };
    this.#entries.push(entry);
    return () => {
      entry.value = undefined;
      // Gaps are closed once they are half of the list, so a removal takes constant time on average.
      if (++this.#removed * 2 < this.#entries.length) return;
      this.#entries = this.#entries.filter((each) => each.value !== undefined);
      this.#removed = 0;
    };
  }

  /** Each value whose serial is at least `serial`, with that serial. */
  *from(serial: number): Generator<[serial: number, value: Value]> {
    const entries = this.#entries;
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((entries[middle] as Entry<Value>).serial < serial) low = middle + 1;
      else high = middle;
    }
    for (let entry = entries[low]; entry; entry = entries[++low]) {
      if (entry.value !== undefined) yield [entry.serial, entry.value];
    }
  }
}
