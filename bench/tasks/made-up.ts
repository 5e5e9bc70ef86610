// The records and texts of a made-up shop, in the shapes and sizes that such things have. They are seeded.
import { createHash } from 'node:crypto';
import { randomLCG } from 'vega';

const random = randomLCG(1);
const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
const oneOf = <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)] as T;
const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));
const words = (text: string): string[] => text.split(', ');
const timeAt = (seconds: number): string => new Date(Date.UTC(2025, 0, 1) + seconds * 1000).toISOString();
const hex = (seed: number): string => createHash('sha1').update(String(seed)).digest('hex');

const DAY = 86_400;
const REGIONS = words('Benelux, DACH, France, Iberia, Italy, Nordics, Poland, UK');
const TEAMS = words('platform, payments, storefront, logistics, data, security, support');
const SERVICES = words('billing, checkout, search, catalog, shipping, accounts, reports, mailer, stock, gateway');
const THINGS = words(
  'the export, the invoice page, the nightly import, the webhook, the password reset, the price cache, the address form, the order list, the refund job, the image upload',
);
const FAULTS = words(
  'times out, returns an empty page, runs twice, loses its filters, shows stale totals, fails with status 500, drops the last row, ignores the time zone',
);
const OCCASIONS = words(
  'after a deploy, when the cart has more than 50 items, for customers with two addresses, on the first day of a month, behind the company proxy, when the session has expired, under heavy load',
);
const REMEDIES = words(
  'retry with a back-off, add an index, move it to the queue, raise the pool size, pin the driver, add an alert, split the batch',
);

const fault = (): string => `${oneOf(THINGS)} ${oneOf(FAULTS)} ${oneOf(OCCASIONS)}`;
const sentence = (): string => `In ${oneOf(SERVICES)} ${between(1, 4)}.${between(0, 30)}, ${fault()}.`;
const paragraph = (least: number, most: number): string => times(between(least, most), sentence).join(' ');

type Records = Record<string, string | number>[];

/** Each table also has an id and two times. */
const SHOP_TABLES = {
  addresses: 'customer_id, street, city, postcode, country',
  api_keys: 'user_id, label, secret_hash, expires_at',
  audit_events: 'user_id, action, target, details, ip_address',
  brands: 'name, website, country',
  cart_items: 'cart_id, variant_id, quantity, added_at',
  carts: 'customer_id, currency, coupon_id, abandoned_at',
  categories: 'parent_id, name, slug, description',
  coupons: 'code, discount_amount, starts_at, ends_at, usage_count',
  customers: 'email, full_name, phone, locale, segment, last_login_at',
  invoices: 'order_id, number, net_amount, tax_amount, issued_at, due_at',
  order_items: 'order_id, variant_id, quantity, unit_price, tax_amount',
  orders: 'customer_id, region, status, total_amount, currency, placed_at',
  payments: 'order_id, provider, reference, paid_amount, status, paid_at',
  price_lists: 'name, currency, starts_at, ends_at',
  products: 'brand_id, category_id, name, slug, description, status',
  purchase_orders: 'supplier_id, warehouse_id, status, total_amount, expected_at',
  refunds: 'payment_id, reason, refund_amount, refunded_at',
  returns: 'order_id, reason, status, received_at',
  reviews: 'product_id, customer_id, star_count, title, body',
  roles: 'name, description, permissions',
  shipments: 'order_id, warehouse_id, carrier, tracking_code, shipped_at, delivered_at',
  stock_levels: 'variant_id, warehouse_id, quantity, reserved_count',
  subscriptions: 'customer_id, plan, status, renews_at, cancelled_at',
  suppliers: 'name, email, phone, country, terms',
  support_tickets: 'customer_id, user_id, subject, status, priority, closed_at',
  tax_rates: 'country, category_id, rate_amount, starts_at',
  users: 'role_id, email, full_name, password_hash, last_login_at',
  variants: 'product_id, sku, barcode, colour, size, list_price',
  warehouses: 'name, city, country, capacity_count',
  webhooks: 'url, event, secret_hash, last_called_at',
};

function typeOf(column: string): string {
  if (/(^id|_id|_count|quantity)$/.test(column)) return 'integer';
  if (/_(amount|price)$/.test(column)) return 'numeric(12, 2)';
  return column.endsWith('_at') ? 'timestamp' : 'text';
}

export const shopColumns: [table: string, columns: string[]][] = Object.entries(SHOP_TABLES).map(([table, columns]) => [
  table,
  words(`id, ${columns}, created_at, updated_at`),
]);

export const shopSchema: string = shopColumns
  .map(([table, columns]) => `create table ${table} (${columns.map((name) => `${name} ${typeOf(name)}`).join()});`)
  .join('\n');

export const orders: Records = times(20_000, (index) => ({
  id: index + 1,
  customer_id: between(1, 4000),
  region: oneOf(REGIONS),
  status: 'paid',
  total_amount: between(500, 40_000) / 100,
  currency: 'EUR',
  placed_at: timeAt(between(0, 365 * DAY - 1)).slice(0, 19),
}));

export const targets: Records = REGIONS.map((Region) => ({ Region, Target: between(46, 56) * 10_000 }));

export const expenses: Records = times(1500, (index) => ({
  Claim: `EX-${10_001 + index}`,
  Date: timeAt((index * 365 * DAY) / 1500).slice(0, 10),
  Team: oneOf(TEAMS),
  Category: oneOf(words('Travel, Hotels, Meals, Software, Hardware, Training')),
  Amount: between(400, 90_000) / 100,
  Status: oneOf(words('Paid, Paid, Paid, Approved, Submitted')),
}));

export const risks: Record<'Id' | 'Risk' | 'Owner' | 'Impact' | 'Mitigation', string>[] = times(40, (index) => ({
  Id: `R-${101 + index}`,
  Risk: paragraph(1, 2),
  Owner: oneOf(TEAMS),
  Impact: oneOf(words('Low, Medium, High')),
  Mitigation: `We will ${oneOf(REMEDIES)}, and if that does not help, ${oneOf(REMEDIES)} by week ${between(1, 52)}.`,
}));

/** As `gh issue list --json` gives them. */
export const issues: { title: string; body: string }[] = times(30, (index) => ({
  author: { id: hex(index).slice(0, 20), is_bot: false, login: `user${between(100, 999)}` },
  body: [
    '### What happened',
    paragraph(2, 6),
    '### Steps to reproduce',
    times(between(2, 5), (step) => `${step + 1}. Open ${oneOf(THINGS)} ${oneOf(OCCASIONS)}`).join('\n'),
    '### What I expected',
    paragraph(1, 3),
  ].join('\n\n'),
  createdAt: timeAt((300 - index * 3) * DAY),
  labels: times(between(0, 2), () => ({ name: oneOf(SERVICES), color: hex(index).slice(0, 6) })),
  number: 930 - index * 3,
  state: 'OPEN',
  title: `${oneOf(SERVICES)}: ${fault()}`,
  url: `https://example.org/shop/issues/${930 - index * 3}`,
}));

export const entities: { name: string; entityType: string; observations: string[] }[] = times(120, (index) => {
  const entityType = oneOf(words('project, incident, decision, meeting'));
  return {
    name: `${oneOf(SERVICES)} ${entityType} ${index + 1}`,
    entityType,
    observations: times(between(1, 5), sentence),
  };
});

export const relations: Records = times(150, () => ({
  from: oneOf(entities).name,
  to: oneOf(entities).name,
  relationType: oneOf(words('follows from, blocks, replaces, was discussed in')),
}));

export const commits: { author: string; seconds: number; message: string }[] = times(240, (index) => ({
  author: oneOf(TEAMS),
  seconds: Date.UTC(2025, 0, 1) / 1000 + index * 1.5 * DAY,
  message: `Fix that ${oneOf(THINGS)} ${oneOf(FAULTS)}\n\n${paragraph(0, 2)}`,
}));

const stamped = (lines: string[]): string =>
  lines.map((line, index) => `${timeAt(200 * DAY + index * 0.731)} ${line}\n`).join('');

const served = (): string =>
  oneOf([
    `INFO  [${oneOf(SERVICES)}] handled request ${hex(random()).slice(0, 8)} in ${between(2, 900)} ms`,
    `INFO  [${oneOf(SERVICES)}] job ${between(1000, 9999)} finished`,
    `DEBUG [${oneOf(SERVICES)}] cache hit for key ${between(1, 9999)}`,
    ...(random() < 0.1 ? [`WARN  [${oneOf(SERVICES)}] slow query took ${between(1000, 4000)} ms`] : []),
  ]);

/** What went wrong in the middle of the deploy's log. */
export const DEPLOY_FAULT: string[] = [
  'ERROR [billing] migration 0042_add_tax_id failed: column "tax_id" of relation "invoices" contains null values',
  'ERROR [billing] rolled back to schema version 41',
];
export const deployLog: string = stamped([...times(700, served), ...DEPLOY_FAULT, ...times(498, served)]);

/** The last words of the worker's log. */
export const CRASH: string[] = [
  'WARN  [reports] heap is at 97% while building report 8812',
  'FATAL [reports] JavaScript heap out of memory',
];
export const workerLog: string = stamped([...times(19_998, served), ...CRASH]);

export const requests: { path: string; status: number; line: string }[] = times(5000, (index) => {
  const path = `/api/${oneOf(SERVICES)}`;
  const status = random() < 0.04 ? oneOf([500, 502, 503]) : oneOf([200, 200, 200, 200, 304, 404]);
  const time = `20/Jul/2025:${timeAt(index * 17).slice(11, 19)} +0000`;
  const line = `192.0.2.${between(1, 254)} - - [${time}] "GET ${path} HTTP/1.1" ${status} ${between(90, 9000)} "-" "Mozilla/5.0 (X11; Linux x86_64)"`;
  return { path, status, line };
});
