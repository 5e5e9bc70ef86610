// Rewrites the expressions and the predicates that read a time. In a record, a time is text until Vega parses it, and a
// clock with no offset after that (see ../../clock.ts). The rewritten tests and arithmetic give one result for both.
import { isObject, type Json, type JsonObject, objectOf } from '../../../../base/json.ts';
import { isTemporal } from '../../../../data/column-info.ts';
import { DAY, monthsLater, zoneNamed } from '../../../../data/values/calendar.ts';
import { readDate } from '../../../../data/values/dates.ts';
import { clockOf, instantOf, instantText } from '../../clock.ts';
import { GIVEN } from '../../types.ts';
import { transformsOf, unitsOf } from '../../vega/units.ts';
import { canonicalPath, pathTo } from '../records.ts';
import { isTyped, type Rows, type Use } from '../rows.ts';
import {
  argumentsTo,
  type Comparison,
  changeExpressions,
  comparisonsOf,
  EXPRESSION_KEYS,
  eachObject,
  isDatum,
  nodesIn,
  PERIOD_TEXT,
  parse,
  pathRead,
  predicateText,
  print,
  readOf,
  rewritten,
  type Syntax,
  textOf,
} from './expressions.ts';
import { madeBy } from './fields.ts';

const INSTANT_TEXT = /\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)/g;
const VALUE_KEYS = /^(domain(Min|Max|Mid)?|values|datum|equal|range|oneOf|[lg]te?)$/;
/** A number is taken for milliseconds since 1970 only from here up, which is early 1973. */
const LEAST_TIMESTAMP = 1e11;
/** These give one of the values that they are given. */
const PICKING_OPS = /^(min|max|lag|lead|(first|last|nth)_value)$/;

/** A field that holds times. They are instants if it has a zone. */
interface TimeField {
  path: string;
  zone: string | undefined;
}

/**
 * Changes the specification in place, and gives a note for each time in it that is in doubt. `instants` are the fields
 * whose cells it now needs as the author gave them.
 */
export function readAsTimes(
  root: JsonObject,
  datasets: readonly Rows[],
  uses: ReadonlyMap<string, Use>,
): { instants: Set<string>; notes: string[] } {
  const rewriter = new TimeRewriter(timeFields(root, datasets, uses));
  const transforms = unitsOf(root).flatMap(transformsOf);
  const read = new Set(nodesIn(transforms).map(({ node }) => pathRead(node)));
  for (const transform of transforms.filter(({ calculate }) => calculate)) {
    // What is drawn as a time, or may be taken for one later, has to stay a clock.
    const path = pathTo(String(transform.as));
    if (uses.get(path) !== 'time' && !read.has(path))
      transform.calculate = rewriter.asTimestamp(transform.calculate ?? null);
  }
  changeExpressions(root, (test) => rewriter.rewrite(test));
  return rewriter;
}

/** The fields that are drawn as times, the columns of times, and what the transforms copy or pick from those. */
function timeFields(
  root: JsonObject,
  datasets: readonly Rows[],
  uses: ReadonlyMap<string, Use>,
): Map<string, TimeField> {
  const transforms = unitsOf(root).flatMap(transformsOf);
  const made = madeBy(transforms).map(pathTo);
  const times = new Map<string, TimeField>();
  const add = (path: string, zone?: string): void => void times.set(path, { path, zone });
  for (const [path, use] of uses) {
    const infos = datasets.flatMap(({ fields }) => fields.get(path)?.info ?? []);
    const isColumn = infos.length > 0 && infos.every(isTemporal) && !made.includes(path);
    if (isColumn && isTyped(use)) add(path, infos[0]?.type === 'datetime' ? infos[0].zone : undefined);
    else if (use === 'time') add(path);
  }
  eachObject(transforms, ({ as, calculate, op, field, timeUnit }) => {
    const picked = PICKING_OPS.test(String(op)) ? times.get(canonicalPath(String(field))) : undefined;
    const source = picked ?? timeRead(parse(calculate), times);
    if (typeof as === 'string' && (source || timeUnit)) add(pathTo(as), source?.zone);
  });
  return times;
}

/** The field of times that a node reads, as it is or through a function that gives the same time. */
function timeRead(node: Syntax | undefined, times: ReadonlyMap<string, TimeField>): TimeField | undefined {
  if (node?.type === 'UnaryExpression' && node.operator === '+') return timeRead(node.argument, times);
  const [inner, ...more] = argumentsTo(/^(time|toDate|toNumber|datetime)$/, node) ?? [];
  if (inner && more.length === 0) return timeRead(inner, times);
  const path = pathRead(node);
  return path === undefined ? undefined : times.get(path);
}

/** It writes calls of `clockOf` and `instantOf`, which ../../vega/values.ts gives to Vega. */
class TimeRewriter {
  readonly instants = new Set<string>();
  readonly notes: string[] = [];
  readonly #times: ReadonlyMap<string, TimeField>;

  constructor(times: ReadonlyMap<string, TimeField>) {
    this.#times = times;
  }

  rewrite(test: Json): Json {
    if (!isObject(test)) return rewritten(test, this.#replace);
    const isOfTime = !test.timeUnit && this.#times.has(canonicalPath(String(test.field)));
    const text = isOfTime ? predicateText(test) : undefined;
    return text === undefined ? test : rewritten(text, this.#replace);
  }

  /** Makes a formula that only turns one instant into a number, such as `time(datum.at) / 1000`, count from 1970 in UTC. */
  asTimestamp(formula: Json): Json {
    const nodes = nodesIn({ calculate: formula }).map(({ node }) => node);
    const read = nodes.find((node) => this.#time(node) && pathRead(node));
    const zone = read && this.#time(read)?.zone;
    const isArithmetic = nodes.every(
      (node) => node === read || isInstant(node) || needsNumber(node) || argumentsTo(/^time$/, node) || isDatum(node),
    );
    if (!zone || nodes[0] === read || !isArithmetic) return formula;
    return rewritten(formula, (node) => (this.#time(node) ? this.#instant(node, zone) : undefined));
  }

  readonly #replace = (node: Syntax, parent: Syntax | undefined): string | undefined => {
    const comparison = comparisonsOf(node).find(({ subject }) => this.#time(subject));
    if (comparison) return this.#comparison(comparison);
    if (node.type === 'BinaryExpression' && node.operator === '-') return this.#difference(node.left, node.right);
    if (this.#time(node) && pathRead(node) !== undefined && needsNumber(parent)) return this.#clock(node);
    return this.#inList(node);
  };

  #comparison({ subject, operator, other, isOrder }: Comparison): string | undefined {
    const { zone } = this.#time(subject) as TimeField;
    const literal = other.type === 'Literal' ? String(other.value) : '';
    const period = periodOf(literal);
    if (period) return periodTest(this.#clock(subject), operator, period);
    const isTimeLiteral = PERIOD_TEXT.test(literal) || isInstant(other);
    if (other.type === 'Literal' && !isTimeLiteral && !isOrder) return undefined;
    const [left, right] = [subject, other].map((side) => (zone ? this.#instant(side, zone) : this.#clock(side)));
    return `(${left} ${operator} ${right})`;
  }

  /** Between instants it is the time that has passed, which the clocks do not show if they changed meanwhile. */
  #difference(left: Syntax, right: Syntax): string | undefined {
    const zone = this.#time(left)?.zone ?? this.#time(right)?.zone;
    const isTime = this.#time(right) ?? argumentsTo(/^(datetime|toDate|time|now|utc)$/, right);
    return zone && isTime ? `(${this.#instant(left, zone)} - ${this.#instant(right, zone)})` : undefined;
  }

  /** `inrange(time, [from, to])` and `indexof([dates], time)`, as the comparisons that they stand for. */
  #inList(node: Syntax): string | undefined {
    const [subject, range, ...options] = argumentsTo(/^inrange$/, node) ?? [];
    const [list, sought] = argumentsTo(/^indexof$/, node) ?? [];
    const test = (time: Syntax, operator: string, other: Syntax): string | undefined =>
      this.#comparison({ subject: time, operator, other, isOrder: operator !== '==' });
    if (subject && this.#time(subject) && range?.type === 'ArrayExpression' && options.length === 0) {
      const [from, to] = [range.elements[0], range.elements.at(-1)];
      if (!from || !to) return undefined;
      const between = (least: Syntax, most: Syntax): string =>
        `${test(subject, '>=', least)} && ${test(subject, '<=', most)}`;
      return `(${between(from, to)} || ${between(to, from)})`;
    }
    if (!sought || !this.#time(sought) || list?.type !== 'ArrayExpression') return undefined;
    const tests = list.elements.map((date) => test(sought, '==', date));
    return tests.includes(undefined) ? undefined : `(${tests.map((each, at) => `${each} ? ${at} : `).join('')}-1)`;
  }

  #clock(node: Syntax): string {
    const time = this.#time(node);
    return `clockOf(${time ? readOf(time.path) : print(node, this.#replace)})`;
  }

  #instant(node: Syntax, zone: string): string {
    const time = this.#time(node);
    if (time) {
      this.instants.add(time.path);
      const given = `datum.${GIVEN} && ${readOf(time.path, `datum.${GIVEN}`)}`;
      return `instantOf(${readOf(time.path)}, ${JSON.stringify(zone)}, ${given})`;
    }
    const [inner, ...more] = argumentsTo(/^(time|toDate|datetime)$/, node) ?? [];
    if (inner && more.length === 0) return this.#instant(inner, zone);
    if (isInstant(node)) return print(node, this.#replace);
    const text = textOf(node);
    if (text === undefined) return `instantOf(${print(node, this.#replace)}, ${JSON.stringify(zone)})`;
    const [clock, offset] = [clockOf(text), readDate(text)?.offset];
    if (offset !== undefined || Number.isNaN(clock)) return String(clock - (offset ?? 0));
    if (zoneNamed(zone).comesTwice(clock))
      this.notes.push(`${text} comes twice in ${zone}, and was read as the first. For the second, add its offset.`);
    return String(instantOf(clock, zone));
  }

  #time(node: Syntax): TimeField | undefined {
    return timeRead(node, this.#times);
  }
}

/** Whether a node is milliseconds since 1970 in UTC, such as `now() - 3600000`, and so is not a clock. */
function isInstant(node: Syntax): boolean {
  if (node.type === 'BinaryExpression') return /^[-+]$/.test(node.operator) && isInstant(node.left);
  return node.type === 'Literal' ? typeof node.value === 'number' : Boolean(argumentsTo(/^(now|utc)$/, node));
}

/** Whether a node computes with what is in it. A `+` may be joining text, unless one of its sides is plainly a number. */
function needsNumber(node: Syntax | undefined): boolean {
  if (node?.type === 'UnaryExpression') return /^[-+]$/.test(node.operator);
  if (node?.type !== 'BinaryExpression') return Boolean(argumentsTo(/^(min|max|floor|ceil|round|toNumber)$/, node));
  if (node.operator !== '+') return /^[-*/%]$/.test(node.operator);
  return [node.left, node.right].some((side) => isInstant(side) || needsNumber(side));
}

/** The clocks at which a year, a month or a day starts and ends. Nothing for any other text. */
function periodOf(text: string): [from: number, until: number] | undefined {
  const [isPeriod, month, day] = /^\d{4}(-\d\d)?(-\d\d)?$/.exec(text) ?? [];
  const from = isPeriod ? clockOf(text) : NaN;
  return Number.isNaN(from) ? undefined : [from, day ? from + DAY : monthsLater(from, month ? 1 : 12)];
}

/** The expression that compares `clock` with the whole of a period, as a question does. */
export function periodTest(clock: string, operator: string, [from, until]: [number, number]): string {
  const bound = { '<': `< ${from}`, '<=': `< ${until}`, '>': `>= ${until}`, '>=': `>= ${from}` }[operator];
  if (bound) return `(${clock} ${bound})`;
  return `${operator.startsWith('!') ? '!' : ''}(${clock} >= ${from} && ${clock} < ${until})`;
}

/** Whether the author asks for UTC, by a scale, a time unit or a function in a transform. */
export function usesUtc(root: JsonObject): boolean {
  let found = false;
  eachObject(root, ({ type, timeUnit, unit, utc, formatType, calculate = null, filter = null, test = null }) => {
    const names = [type, timeUnit, unit, formatType].filter((name) => typeof name === 'string');
    found ||= utc === true || names.some((name) => /^(binned)?utc/.test(name));
    found ||= nodesIn({ calculate, filter, test }).some(({ node }) => argumentsTo(/^utc./, node));
  });
  return found;
}

/** Writes each instant in a domain, a filter, a rule or an expression by the clock of `zone`, as the records are. */
export function writeLiteralsInZone(root: JsonObject, zone: string): void {
  const moved = (value: Json, takesNumbers: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => moved(item, takesNumbers));
    if (typeof value === 'number' && takesNumbers && value >= LEAST_TIMESTAMP) return instantText(value, zone);
    if (typeof value !== 'string') return value;
    return value.replace(INSTANT_TEXT, (text) =>
      Number.isNaN(Date.parse(text)) ? text : instantText(Date.parse(text), zone),
    );
  };
  const move = (object: JsonObject, takesNumbers: boolean): void => {
    for (const [key, value] of Object.entries(object)) {
      if (VALUE_KEYS.test(key) || EXPRESSION_KEYS.test(key)) object[key] = moved(value, takesNumbers);
    }
  };
  eachObject(root, (object) => {
    move(object, object.type === 'temporal');
    if (object.type === 'temporal') for (const inner of [object.scale, object.axis]) move(objectOf(inner), true);
  });
}
