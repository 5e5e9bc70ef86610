// The time to match a URI against a template, beside the SDK and uri-templates, and its growth on URIs that miss.
import { UriTemplate } from '@modelcontextprotocol/server';
import { library, peers } from './built.ts';
import { check, duration, interleaved, printTable, ratio, timed } from './measure.ts';

const BATCH = 500;

export async function matching(): Promise<void> {
  const ordinary: [template: string, uri: string, sdkTarget?: number][] = [
    ['shots://{shot}/frames/{frame}', 'shots://intro/frames/17'],
    ['shots://{shot}/frames/{frame}{?layer}', 'shots://intro/frames/17?layer=smoke'],
    ['file:///{+path}', 'file:///shots/intro/17.exr'],
    ['shots://{shot}/frame-{n}.png', 'shots://intro/frame-17.png'],
    ['shots://{shot}/{name}.{extension}', 'shots://intro/17.exr'],
    ['shots://{shot}/{frame}{.extension}', 'shots://intro/17.exr', 0.5],
    ['shots://root{/segments*}', 'shots://root/17', 0.5],
    ['file:///{+folder}/frames/{n}', 'file:///shots/intro/frames/17', 0.5],
  ];
  const rows: string[][] = [];
  for (const [template, uri, sdkTarget = 1] of ordinary) {
    const [own, sdk, other] = [library.uriTemplate(template), new UriTemplate(template), peers.uriTemplates(template)];
    const names = sdk.variableNames;
    const batch = (match: () => unknown): (() => Promise<number>) => {
      check(JSON.stringify(match()).includes('17'), template);
      return timed(() => Array.from({ length: BATCH }, match), 30);
    };
    // Ours decodes on demand, so every variable is read.
    const reading = template.includes('*') ? 'list' : 'get';
    const readAll = (vars = own.match(uri)): unknown => names.map((name) => vars?.[reading](name));
    const ms = await interleaved(
      { own: batch(() => readAll()), sdk: batch(() => sdk.match(uri)), other: batch(() => other(uri)) },
      21,
    );
    const against = (base: number, target: number): string =>
      `${duration(base / BATCH)} (ours is ${ratio(ms.own, base, target)})`;
    rows.push([`\`${template}\``, duration(ms.own / BATCH), against(ms.sdk, sdkTarget), against(ms.other, 1)]);
  }
  printTable('One match', ['Template', 'mcp-vitrine', 'SDK', 'uri-templates'], rows);

  // Ours refuses the first two by their fixed text alone. The third has it all, so it takes the full matcher.
  const misses = [
    ['x://{+a}/{+b}/{+c}/end', (length: number): string => `x://${'a/'.repeat(length / 2 - 2)}`],
    ['x://{+a}/{+b}/{+c}/end/{d}', (length: number): string => `x://${'a/'.repeat(length / 2 - 2)}`],
    ['x://{+a}/{+b}{.c}/{d}', (length: number): string => `x://${'a/.'.repeat(length / 3 - 2)}?`],
  ] as const;
  const sizes = [1, 4, 16, 64];
  const slow: string[][] = [];
  for (const [template, uriOf] of misses) {
    const [own, sdk] = [library.uriTemplate(template), new UriTemplate(template)];
    const uris = sizes.map((size) => uriOf(size * 1024));
    check(
      uris.every((uri) => !own.match(uri)),
      template,
    );
    const ms = await interleaved(
      Object.fromEntries(uris.map((uri, index) => [index, timed(() => own.match(uri), 20)])),
      11,
    );
    slow.push([`\`${template}\``, 'mcp-vitrine', ...Object.values(ms).map(duration)]);
    const capped: string[] = [];
    for (const uri of uris.slice(0, 2)) capped.push(duration(await timed(() => sdk.match(uri))()));
    slow.push(['', 'SDK, one run', ...capped, 'not run', 'not run']);
  }
  printTable('URIs that do not match', ['Template', 'Matcher', ...sizes.map((size) => `${size} KiB`)], slow);
}
