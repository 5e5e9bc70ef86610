import { z } from 'zod';

const TEXTS = ['a', 'USD', 'usd', ' pad ', 'sk-1', 'Köln', '😀😀', 'a-b', 'four'];
const EMAILS = ['a@example.org', ' A@Example.org ', 'a@köln.de', 'nope'];
const URLS = ['https://example.org/Köln', 'https://example.org/?ids[]=1', 'mailto:a@example.org', 'nope'];
const NUMBERS = [0, 1, -3, 7, 0.3, 2.03, 19.99, 1e21, 1e-7, 2 ** 53 - 1];
const INSTANTS = ['2026-01-02T03:04:00Z', '2026-07-01T23:59:59Z', '1999-12-31T12:00:00.250Z'];
const WRITTEN_TIMES = ['14:30', '14:30:05', '25:00', '2026-01-02T03:04', '2026-01-02T03:04:05Z'];

/** How the field is filled in, answers to try, and schemas. `ownCode` marks those that only Zod can judge in full. */
export const LEAVES = [
  ['text', TEXTS, () => z.string()],
  ['text', TEXTS, () => z.string().min(2).max(3)],
  ['text', TEXTS, () => z.string().regex(/^[a-z]{3}$/i)],
  ['text', TEXTS, () => z.string().regex(/^\p{L}+$/u)],
  // biome-ignore lint/complexity/noUselessEscapeInRegex: this escape is an error under the flag u.
  ['text', TEXTS, () => z.string().regex(/^a\-b$/)],
  ['text', TEXTS, () => z.string().startsWith('sk-').endsWith('1')],
  ['text', TEXTS, () => z.string().regex(/^U/i).regex(/D$/i)],
  ['text', TEXTS, () => z.string().lowercase()],
  ['text', TEXTS, () => z.coerce.string().max(3)],
  ['text', TEXTS, () => z.string().trim().max(3), 'ownCode'],
  [
    'text',
    TEXTS,
    () =>
      z
        .string()
        .toUpperCase()
        .regex(/^[A-Z]+$/),
    'ownCode',
  ],
  ['text', TEXTS, () => z.preprocess((text) => text?.replace('-', ''), z.string().max(2)), 'ownCode'],
  ['text', TEXTS, () => z.string().refine((text) => text.length > 1), 'ownCode'],
  ['text', ['a\nb', ' a\n', 'a'], () => z.string().max(300)],
  ['text', EMAILS, () => z.email()],
  ['text', EMAILS, () => z.email({ pattern: z.regexes.unicodeEmail })],
  ['text', EMAILS, () => z.string().trim().toLowerCase().email(), 'ownCode'],
  ['text', EMAILS, () => z.string().pipe(z.email()), 'ownCode'],
  ['text', URLS, () => z.url()],
  ['text', ['123e4567-e89b-42d3-a456-426614174000', 'nope'], () => z.uuid()],
  ['text', ['192.0.2.1', '192.0.2.256'], () => z.ipv4()],
  ['text', ['PT1.5S', 'P1W', 'soon'], () => z.iso.duration()],
  ['text', WRITTEN_TIMES, () => z.iso.time()],
  ['text', WRITTEN_TIMES, () => z.iso.datetime({ local: true })],
  ['date', ['2026-02-28', '2024-02-29', '0987-01-01'], () => z.iso.date()],
  ['instant', INSTANTS, () => z.iso.datetime()],
  ['instant', [...INSTANTS, '2026-03-01T10:00:00+05:30'], () => z.iso.datetime({ offset: true })],
  ['instant', INSTANTS, () => z.iso.datetime({ precision: 0 })],
  ['instant', ['2026-01-02T03:04:00.000000Z', '2026-01-02T03:04:05.120000Z'], () => z.iso.datetime({ precision: 6 })],
  ['number', NUMBERS, () => z.number()],
  ['number', NUMBERS, () => z.int()],
  ['number', NUMBERS, () => z.int().min(1).max(9)],
  ['number', NUMBERS, () => z.number().positive().lt(7)],
  ['number', NUMBERS, () => z.number().multipleOf(0.01)],
  ['number', NUMBERS, () => z.number().multipleOf(0.07)],
  ['number', NUMBERS, () => z.number().max(5).catch(1), 'ownCode'],
  ['check', [true, false], () => z.boolean()],
  ['consent', [true], () => z.literal(true)],
  ['menu', ['a', 'b', 'c'], () => z.enum(['a', 'b', 'c'])],
  ['menu', [8, 16], () => z.literal([8, 16])],
];
