// Reads the level that one line of a log states. A word counts by where it stands, not merely by being there.
import { isRecord } from '../../../base/intake.ts';
import type { Level } from '../types.ts';

const HEAD_LENGTH = 240;
const MAX_PARSED_LENGTH = 100_000;

const WORDS = {
  error: 'error err eror erro fatal fata ftl critical crit severe panic emerg emergency alert fail failed',
  warn: 'warning warn wrn',
  info: 'info information inf notice',
  debug: 'debug debu dbug dbg trace trce trc verbose vrb fine finer finest silly',
};
const LEVEL_BY_WORD = new Map(
  Object.entries(WORDS).flatMap(([level, words]) => words.split(' ').map((word) => [word, level as Level] as const)),
);
const LEVEL_BY_LETTER: Record<string, Level> = { F: 'error', E: 'error', W: 'warn', I: 'info', D: 'debug', V: 'debug' };

const JSON_KEYS = ['level', 'severity', 'levelname', 'lvl', 'log.level', 'loglevel', '@l', '@level'];
const JSON_LEVEL = new RegExp(`"(?:${JSON_KEYS.join('|')})"\\s*:\\s*"?(\\w+)`, 'i');
/** glog, and Android's logcat. */
const LETTER = /^(?:([FEWI])\d{4,8} \d\d:\d\d|\d\d-\d\d [\d:.]+ +\d+ +\d+ ([FEWIDV]) )/;
/** A level's word, or the `***` with which `make` reports an error. */
const WORD = new RegExp(
  `\\b(?:${[...LEVEL_BY_WORD.keys()].join('|')})\\b|(?:make\\S*|:\\d+)(: \\*{3} )(?!Wait|Delet)`,
  'gi',
);

/** BuildKit's step and seconds. What follows is read as a line of its own. */
const STEP = /^#\d+ (?:\d+\.\d+ )?/;
const LOGFMT_KEY = /(?:^|\s)(?:level|lvl|severity|loglevel)="?$/i;
const TOOL = /^(?:npm|pnpm|yarn) $/;
const OPENING = /(?:[[<]\s*|\[\w+:)$/;
const SEPARATOR = /(?:^\s*|[:|\]]\s*|\s-\s+)$/;
/** A time or a `line:column`, and then at most one field, such as a thread or a process. */
const AFTER_TIME = /(?:\d:\d\S*|^[\d./-]{8,})(?: [AP]M)?(?: [+-]\d{4}| [A-Z]{3,4})?\s+(?:\S+\s+)?$/;
/** What follows a level in small letters, such as in `error: `, `error[E0308]` and `error TS2322:`. */
const LABEL_END = /^(?::(?!\s*(?:0|none|null|nil|false)\s*(?:$|[,;]))|\[|\t| {2}| ?\|| - | [A-Z]+\d+:| error:)/i;
/** Such as `app.py:3: DeprecationWarning: ` and `web_1 | ValueError: `. */
const RAISED = /(?:[|\]]|\d:|\dZ|^#[\d. ]+) [\w.]+(Error|Exception|Warning): /;
const PART_OF_NAME = /^(?:[/\\=]|[.-]\w)/;

export function levelOf(written: string): Level | undefined {
  const line = written.replace(STEP, '');
  if (line.startsWith('{"') || line.startsWith('{ "')) return jsonLevel(line);
  const head = line.slice(0, HEAD_LENGTH);
  const letter = LETTER.exec(head);
  if (letter) return LEVEL_BY_LETTER[(letter[1] ?? letter[2]) as string];
  WORD.lastIndex = 0;
  for (let match = WORD.exec(head); match; match = WORD.exec(head)) {
    const [word, stars] = match;
    if (stars) return 'error';
    if (statesLevel(head.slice(0, match.index), word, head.slice(match.index + word.length))) return levelByWord(word);
  }
  // Behind a prefix, such as the name of a container.
  const brace = head.indexOf(' {"');
  if (brace >= 0 && line.endsWith('}')) return jsonLevel(line.slice(brace + 1));
  const [, raised] = RAISED.exec(written.slice(0, HEAD_LENGTH)) ?? [];
  return raised === undefined ? undefined : (levelByWord(raised) ?? 'error');
}

function statesLevel(before: string, word: string, after: string): boolean {
  if (PART_OF_NAME.test(after)) return false;
  if (before.includes('"') && isInQuotes(before.replace(/="$/, '='))) return false;
  if (LOGFMT_KEY.test(before) || TOOL.test(before)) return true;
  if (OPENING.test(before) && /^\s*[\]>]/.test(after)) return true;
  // A command to GitHub Actions, such as `::error file=a.js::`.
  if (/(?:^|\s)::$/.test(before) && /^ (?:\w+=|::)/.test(after)) return true;
  const isCapitals = word === word.toUpperCase();
  if (!isCapitals && !LABEL_END.test(after)) return false;
  // A test runner starts a line with these. Further on they are the outcome of something, and no level.
  if (/^fail/i.test(word)) return /^(?:--- | ?)$/.test(before);
  if (AFTER_TIME.test(before) || SEPARATOR.test(before)) return true;
  // Monolog writes `app.ERROR:`.
  return isCapitals && /\] \w+\.$/.test(before) && after.startsWith(':');
}

function isInQuotes(before: string): boolean {
  return (before.match(/(?<!\\)"/g)?.length ?? 0) % 2 === 1;
}

function jsonLevel(line: string): Level | undefined {
  const match = JSON_LEVEL.exec(line);
  if (!match) return undefined;
  const mayBeNested = line.lastIndexOf('{', match.index) > 0 && line.length <= MAX_PARSED_LENGTH;
  const stated = mayBeNested ? ownLevel(line) : match[1];
  return stated === undefined ? undefined : (levelByWord(stated) ?? levelByNumber(Number(stated)));
}

/** The level of the record itself, and not of an object inside it. */
function ownLevel(line: string): string | undefined {
  try {
    const record = JSON.parse(line);
    const key = Object.keys(record).find((each) => JSON_KEYS.includes(each.toLowerCase()));
    const stated = key ? record[key] : isRecord(record.log) ? record.log.level : undefined;
    return stated === undefined ? undefined : String(stated);
  } catch {
    return undefined;
  }
}

function levelByWord(word: string): Level | undefined {
  return LEVEL_BY_WORD.get(word.toLowerCase());
}

/** As pino and Bunyan number them. Numbers outside their range are on some other scale. */
function levelByNumber(level: number): Level | undefined {
  if (!(level >= 10 && level <= 60)) return undefined;
  if (level >= 40) return level >= 50 ? 'error' : 'warn';
  return level >= 30 ? 'info' : 'debug';
}
