import { ResourceTemplate as ResourceTemplateV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer, ResourceNotFoundError, ResourceTemplate } from '@modelcontextprotocol/server';
import {
  blob,
  InvalidVarsError,
  json,
  MIME_BLOB,
  MIME_JSON,
  MIME_TEXT,
  NoContentError,
  NotFoundError,
  raw,
  TemplateMismatchError,
  text,
  Vitrine,
} from 'mcp-vitrine';
import { describe, expect, test, vi } from 'vitest';
import { connect, ROUTES, read } from '../../test/support/connect.ts';

const failing = (error) => () => {
  throw error;
};

describe.each(ROUTES)('over %s', (route) => {
  test('each content shape gets its URI and MIME type', async () => {
    const vitrine = new Vitrine();
    const exact = [
      { uri: 'other://a', text: 'a' },
      { uri: 'other://b', blob: 'AQ==', mimeType: 'x/y' },
    ];
    const bytes = Uint8Array.of(0, 1, 255).subarray(1);
    const cases = [
      [text(''), undefined, { mimeType: MIME_TEXT, text: '' }],
      [text('a'), 'x/resource', { mimeType: 'x/resource', text: 'a' }],
      [text('a', 'x/own'), 'x/resource', { mimeType: 'x/own', text: 'a' }],
      [blob(bytes), undefined, { mimeType: MIME_BLOB, blob: 'Af8=' }],
      [blob(bytes), 'x/resource', { mimeType: 'x/resource', blob: 'Af8=' }],
      [blob(bytes.buffer, 'x/own'), 'x/resource', { mimeType: 'x/own', blob: 'AAH/' }],
      [json({ a: 1n, b: null }), 'x/resource', { mimeType: MIME_JSON, text: '{"a":1,"b":null}' }],
    ];
    for (const [index, [content, mime]] of cases.entries()) {
      const builder = vitrine.resource(`c://${index}`, 'c', 'C', async () => content);
      (mime ? builder.withMimeType(mime) : builder).add();
    }
    vitrine
      .resource('c://raw', 'c', 'C', () => raw(exact))
      .withMimeType('x/resource')
      .add();
    const client = await connect(vitrine, { route });
    for (const [index, [, , expected]] of cases.entries()) {
      expect(await read(client, `c://${index}`)).toEqual([{ uri: `c://${index}`, ...expected }]);
    }
    expect(await read(client, 'c://raw')).toEqual(exact);
  });

  test('a template is read with its variables and the URI as the client wrote it', async () => {
    const vitrine = new Vitrine();
    for (const template of ['u://p/résumé/{id}{?q}', 'file://{id}', 'db://host:{id}']) {
      vitrine.template(template, 't', 'T', ({ uri, vars }) => text(`${uri} ${vars.get('id')}`)).add();
    }
    vitrine.resource('u://p/résumé/me', 's', 'S', () => text('static')).add();
    const client = await connect(vitrine, { route });
    for (const [uri, id] of [
      ['u://p/résumé/naïve?z=1', 'naïve'],
      ['u://p/r%C3%A9sum%C3%A9/a%2Fb', 'a/b'],
      ['file://README.md', 'README.md'],
      ['db://host:users', 'users'],
    ]) {
      expect(await read(client, uri)).toEqual([{ uri, mimeType: MIME_TEXT, text: `${uri} ${id}` }]);
    }
    expect((await read(client, 'u://p/r%c3%a9sum%c3%a9/me'))[0].text).toBe('static');
    await expect(read(client, 'u://p/résumé/..')).rejects.toThrow('not found');
    // From 2026 the URI is also an HTTP header, so Node refuses it first.
    const tooLong = route === 'http 2026' ? { status: 431 } : { message: expect.stringContaining('64 KiB') };
    await expect(read(client, `u://p/résumé/${'a'.repeat(66_000)}`)).rejects.toMatchObject(tooLong);
  });

  test('errors reach the client as their kind', async () => {
    const onError = vi.fn();
    const vitrine = new Vitrine({ onError });
    const wrap = (cause) => new Error('outer', { cause: new Error('inner', { cause }) });
    const cyclic = new Error('boom');
    cyclic.cause = cyclic;
    const reads = {
      missing: failing(new NotFoundError()),
      wrapped: failing(wrap(new NotFoundError())),
      mismatch: failing(wrap(new TemplateMismatchError())),
      nothing: () => null,
      undefined: () => undefined,
      empty: () => raw([]),
      boom: failing(cyclic),
      bare: () => 'a string',
      malformed: () => raw([{ text: 'no uri' }]),
    };
    for (const [name, reader] of Object.entries(reads)) vitrine.resource(`e://${name}`, name, '', reader).add();
    vitrine.template('e://n/{n}', 'n', '', ({ vars }) => json(vars.int('n'))).add();
    const client = await connect(vitrine, { route });
    const failure = (uri) =>
      read(client, uri).then(
        () => expect.unreachable(),
        (error) => error,
      );

    for (const uri of ['e://missing', 'e://wrapped', 'e://mismatch', 'e://unknown']) {
      const error = await failure(uri);
      expect(error).toMatchObject({ code: -32602, data: { uri } });
      expect(error).toBeInstanceOf(ResourceNotFoundError);
    }
    const invalid = await failure('e://n/1.5');
    expect(invalid).toMatchObject({ code: -32602, data: { variable: 'n' }, message: expect.stringContaining('"n"') });
    expect(invalid).not.toBeInstanceOf(ResourceNotFoundError);
    expect(onError).not.toHaveBeenCalled();

    const internal = {
      nothing: 'no content',
      undefined: 'no content',
      empty: 'no content',
      boom: 'boom',
      bare: 'Wrap it',
      malformed: 'needs a uri',
    };
    for (const [name, message] of Object.entries(internal)) {
      expect(await failure(`e://${name}`)).toMatchObject({ code: -32603, message: expect.stringContaining(message) });
    }
    expect(onError).toHaveBeenCalledWith(expect.any(NoContentError), { uri: 'e://empty' });
    expect(onError).toHaveBeenCalledWith(cyclic, { uri: 'e://boom' });
  });

  test('maskErrors hides the text from the client only, and a failing onError changes nothing', async () => {
    const onError = vi.fn(() => Promise.reject(new Error('logger')));
    const vitrine = new Vitrine({ maskErrors: true, onError });
    vitrine.resource('e://a', 'a', '', failing(new Error('secret'))).add();
    const error = await read(await connect(vitrine, { route }), 'e://a').catch((thrown) => thrown);
    expect([error.code, error.message.includes('secret')]).toEqual([-32603, false]);
    expect(onError.mock.calls[0][0].message).toBe('secret');
  });

  test('lists carry what the builders were given, and builders are values', async () => {
    const vitrine = new Vitrine();
    const base = vitrine.resource('a://one', 'one', 'First', () => text('1')).withTitle('Kept');
    base.withTitle('Dropped').withSize(9);
    base.add();
    const dress = (builder) =>
      builder
        .withMimeType('x/y')
        .withTitle('T')
        .withDescription('D')
        .withAnnotations({ priority: 1 })
        .withIcons([{ src: 'data:,' }])
        .withMeta({ a: 1 })
        .withMeta({ b: 2 });
    dress(vitrine.resource('a://two', 'two', '', () => text('2')))
      .withSize(0)
      .add();
    const template = dress(vitrine.template('a://t/{id}', 't', '', () => text('t')));
    template.add();
    expect(template.withSize).toBeUndefined();

    const dressed = {
      mimeType: 'x/y',
      title: 'T',
      description: 'D',
      annotations: { priority: 1 },
      icons: [{ src: 'data:,' }],
      _meta: { a: 1, b: 2 },
    };
    const client = await connect(vitrine, { route });
    expect((await client.listResources()).resources).toEqual([
      { uri: 'a://one', name: 'one', description: 'First', title: 'Kept' },
      { uri: 'a://two', name: 'two', size: 0, ...dressed },
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual([
      { uriTemplate: 'a://t/{id}', name: 't', ...dressed },
    ]);
  });

  test.each(['before', 'after'])('it lives beside what the author registers on the SDK %s attach', async (when) => {
    const vitrine = new Vitrine();
    vitrine.resource('sdk://t/ours', 'ours', '', () => text('our static')).add();
    vitrine.template('both://{id}', 'ours', '', () => text('our template')).add();
    vitrine.registerTool('ours', {}, () => ({ content: [{ type: 'text', text: 'our tool' }] }));
    const Template = route.startsWith('v1') ? ResourceTemplateV1 : ResourceTemplate;
    const gives = (words) => (uri) => ({ contents: [{ uri: uri.href, text: words }] });
    const register = (server) => {
      server.registerResource('s', 'both://theirs', {}, gives('their static'));
      server.registerResource(
        't',
        new Template('sdk://t/{id}', { list: undefined, complete: { id: () => ['theirs'] } }),
        {},
        gives('their template'),
      );
      server.registerTool('theirs', {}, () => ({ content: [{ type: 'text', text: 'their tool' }] }));
    };
    const client = await connect(vitrine, { route, [when]: register });
    const texts = await Promise.all(
      ['sdk://t/ours', 'both://1', 'both://theirs', 'sdk://t/1'].map(async (uri) => (await read(client, uri))[0].text),
    );
    expect(texts).toEqual(['our static', 'our template', 'their static', 'their template']);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
      'both://theirs',
      'sdk://t/ours',
      expect.stringMatching(/^ui:/),
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates.map(({ name }) => name)).toEqual(['t', 'ours']);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['ours', 'theirs']),
    );
    expect((await client.callTool({ name: 'theirs' })).content[0].text).toBe('their tool');
    expect((await client.callTool({ name: 'ours' })).content[0].text).toBe('our tool');
    const { completion } = await client.complete({
      ref: { type: 'ref/resource', uri: 'sdk://t/{id}' },
      argument: { name: 'id', value: '' },
    });
    expect(completion.values).toEqual(['theirs']);
  });

  test('completion is per variable, sees the others, and gives at most 100', async () => {
    const vitrine = new Vitrine();
    const uri = 'r://{owner}/{repo}';
    const many = (typed, { given }) => Array.from({ length: 150 }, (_, index) => `${given.owner}/${typed}${index}`);
    vitrine
      .template(uri, 'r', '', () => text(''))
      .withComplete('repo', many)
      .add();
    const client = await connect(vitrine, { route });
    const complete = (template, name) =>
      client.complete({
        ref: { type: 'ref/resource', uri: template },
        argument: { name, value: 'x' },
        context: { arguments: { owner: 'me' } },
      });
    const { completion } = await complete(uri, 'repo');
    expect([completion.values.length, completion.values[0], completion.total, completion.hasMore]).toEqual([
      100,
      'me/x0',
      150,
      true,
    ]);
    expect((await complete(uri, 'owner')).completion.values).toEqual([]);
    await expect(complete('r://{other}', 'repo')).rejects.toMatchObject({ code: -32602 });
  });

  test('cache hints reach only clients of 2026', async () => {
    const vitrine = new Vitrine();
    const hint = { ttlMs: 5000, cacheScope: 'public' };
    vitrine
      .resource('c://a', 'a', '', () => text(''))
      .withCache(hint)
      .add();
    vitrine
      .template('c://t/{id}', 't', '', () => text(''))
      .withCache(hint)
      .add();
    const client = await connect(vitrine, { route });
    for (const uri of ['c://a', 'c://t/1']) {
      const { ttlMs, cacheScope } = await client.readResource({ uri });
      expect({ ttlMs, cacheScope }).toEqual(route.includes('2026') ? hint : {});
    }
  });

  // Without a session, a 2025 client's cancellation goes to a new server that never saw the request.
  test.skipIf(route.includes('stateless'))('cancellation reaches read', async () => {
    const vitrine = new Vitrine();
    const signals = [];
    vitrine.template('slow://{id}', 's', '', ({ signal }) => new Promise(() => signals.push(signal))).add();
    const controller = new AbortController();
    const pending = (await connect(vitrine, { route })).readResource(
      { uri: 'slow://1' },
      { signal: controller.signal },
    );
    await expect.poll(() => signals.length).toBe(1);
    controller.abort();
    await expect(pending).rejects.toThrow();
    await expect.poll(() => signals[0].aborted).toBe(true);
  });
});

test.each(['stdio 2025', 'stdio 2026', 'v1 stdio'])(
  'a read too large for %s is an error, and the connection lives',
  async (route) => {
    const vitrine = new Vitrine();
    vitrine.template('big://{count}', 'big', '', ({ vars }) => text('é'.repeat(vars.int('count')))).add();
    const client = await connect(vitrine, { route });
    await expect(read(client, 'big://5300000')).rejects.toThrow(/too large.*maxReadBytes/);
    expect((await read(client, 'big://5000000'))[0].text).toHaveLength(5_000_000);
  },
);

test('a cancelled read, list or completion is not reported as an error', async () => {
  const onError = vi.fn();
  const vitrine = new Vitrine({ onError });
  const state = { started: 0, stopped: 0 };
  const stall = ({ signal }) => {
    state.started++;
    return new Promise((_, reject) =>
      signal.addEventListener('abort', () => reject(new Error(`Stopped ${++state.stopped}`))),
    );
  };
  vitrine
    .template('s://{id}', 's', '', stall)
    .withList(stall)
    .withComplete('id', (_, request) => stall(request))
    .add();
  const client = await connect(vitrine);
  const controller = new AbortController();
  const completion = { ref: { type: 'ref/resource', uri: 's://{id}' }, argument: { name: 'id', value: '' } };
  const { signal } = controller;
  const requests = Promise.allSettled([
    client.readResource({ uri: 's://1' }, { signal }),
    client.listResources({}, { signal }),
    client.complete(completion, { signal }),
  ]);
  await expect.poll(() => state.started).toBe(3);
  controller.abort();
  await requests;
  await expect.poll(() => state.stopped).toBe(3);
  await client.listResourceTemplates();
  expect(onError).not.toHaveBeenCalled();
});

test.each(['stdio 2025', 'http 2026'])(
  "over %s the author's middleware wraps our resources, also if added after attach",
  async (route) => {
    const vitrine = new Vitrine();
    vitrine.resource('s://a', 'a', '', () => text('')).add();
    const after = ({ server }) => {
      server.use('resources/read', () => Promise.reject(new Error('Closed for the night')));
      server.use('resources/list', async (request, ctx, next) => ({
        resources: (await next(request, ctx)).resources.map((each) => ({ ...each, title: 'Seen' })),
      }));
    };
    const before = (server) => server.registerResource('theirs', 's://theirs', {}, () => ({ contents: [] }));
    const client = await connect(vitrine, { route, before, after });
    await expect(read(client, 's://a')).rejects.toThrow('Closed for the night');
    expect((await client.listResources()).resources.map(({ title }) => title)).toEqual(['Seen', 'Seen']);
  },
);

test('maxReadBytes also holds over HTTP', async () => {
  const vitrine = new Vitrine({ maxReadBytes: 100 });
  vitrine.resource('big://a', 'big', '', () => text('a'.repeat(100))).add();
  await expect(read(await connect(vitrine, { route: 'http 2026' }), 'big://a')).rejects.toThrow('limit of 100');
});

test('mistakes throw where they are made', async () => {
  const vitrine = new Vitrine();
  const resource = (uri) => vitrine.resource(uri, 'n', '', () => text(''));
  const template = (source) => vitrine.template(source, 'n', '', () => text(''));
  resource('a://é/é').add();
  template('a://{id}').add();
  for (const uri of ['', 'no-scheme', 'a://b c', 'a://b/%zz', 'a://{id}']) {
    const builder = resource(uri);
    expect(() => builder.add()).toThrow('Invalid resource URI');
  }
  expect(() => resource('a://é/%C3%A9').add()).toThrow('already registered');
  expect(() => template('a://{id}').add()).toThrow('already registered');
  expect(() => template('a://{id')).toThrow('position 7');
  expect(() => template('b://{id}').withComplete('di', () => [])).toThrow('no variable "di"');
  expect(() => resource('b://b').withSize(-1)).toThrow('whole number');
  expect(() => resource('b://b').withCache({ ttlMs: 1.5 })).toThrow('ttlMs');
  expect(() => new Vitrine({ pageSize: 0 })).toThrow('pageSize');
  expect(() => vitrine.attach({ server: {} })).toThrow('attachV1');
  const connected = new McpServer({ name: 'a', version: '1' });
  await connected.connect({ start: async () => {}, close: async () => {} });
  expect(() => vitrine.attach(connected)).toThrow('before the server connects');
});

test('the four errors share no base class but Error', () => {
  for (const Class of [NotFoundError, TemplateMismatchError, InvalidVarsError, NoContentError]) {
    expect(Object.getPrototypeOf(Class)).toBe(Error);
    expect(new Class().name).toBe(Class.name);
  }
});
