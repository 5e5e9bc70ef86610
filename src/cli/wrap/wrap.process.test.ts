// The `wrap` command on the files of each host, and the entries that it writes as a host starts them.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Hosts write their variables in this way.
import { chmod, cp, lstat, mkdir, readdir, readFile, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { plainServer } from '../../../test/fixtures/plain-server.js';
import { call, listen, textOf } from '../../../test/support/connect.ts';
import { run } from '../../../test/support/processes.ts';
import { clientOf } from '../../../test/support/proxy.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';

const NODE = process.execPath;
const CLI = await realpath('dist/cli.js');
const SERVER = resolve('test/fixtures/plain-server.js');
const EXAMPLE = 'https://example.org/mcp';

/** A configuration in a folder of its own, given its text or its servers. */
async function configuration(content, name = 'mcp.json') {
  const folder = await realpath(await scratchFolder());
  const file = join(folder, name);
  const isText = typeof content === 'string' || Buffer.isBuffer(content);
  await writeFile(file, isText ? content : JSON.stringify({ mcpServers: content }, null, 2));
  const text = () => readFile(file, 'utf8');
  return {
    folder,
    file,
    text,
    original: await text(),
    servers: async () => parse(await text()).mcpServers,
    edit: async (from, to) => writeFile(file, (await text()).replace(from, to)),
    wrap: (...args) => run(NODE, [CLI, 'wrap', file, ...args], { env: { PATH: join(folder, 'bin') } }),
  };
}

test('wrapped servers start with an empty PATH, and their large results are held', async () => {
  const requests = [];
  const serve = toNodeHandler(createMcpHandler(plainServer));
  const url = await listen((request, response) => {
    requests.push(`${request.url} ${request.headers.authorization}`);
    return serve(request, response);
  });
  const { folder, wrap, edit, servers } = await configuration({
    node: { command: 'node', args: [SERVER] },
    joined: { command: `shop "${SERVER}"` },
    spaced: { command: 'PLACE/my bin/shop', args: [SERVER] },
    remote: { url: `${url}?key=SECRET`, headers: { Authorization: 'Bearer SECRET' } },
  });
  await edit('PLACE', folder);
  // Like npx, this program needs Node on the PATH too.
  for (const bin of ['bin', 'my bin']) {
    await mkdir(join(folder, bin));
    await writeFile(join(folder, bin, 'shop'), '#!/bin/sh\nexec node "$@"\n', { mode: 0o755 });
  }
  expect((await wrap()).code).toBe(0);
  for (const { command, args, env } of Object.values(await servers())) {
    expect(args.join()).not.toContain('SECRET');
    const client = await clientOf([command, ...args], { env: { ...env, PATH: '', HOME: folder } });
    expect(textOf(await call(client, 'orders', { count: 5_000 }))).toContain('5,000 rows');
    await client.close();
  }
  expect(new Set(requests)).toEqual(new Set(['/mcp?key=SECRET Bearer SECRET']));
});

test("the host's PATH comes before --path, and a variable that is missing or has two lines is refused", async () => {
  const proxy = (env, ...args) => run(NODE, [CLI, 'proxy', '--store', 'memory', ...args], { env });
  const shown = await proxy({ PATH: '/host' }, '--path', '/ours', '--', '/bin/sh', '-c', 'echo $PATH >&2');
  expect(shown.stderr).toBe(`/host:/ours:${dirname(NODE)}\n`);
  expect(await proxy({}, '--url', 'env:A')).toMatchObject({ code: 2, stderr: expect.stringContaining('A is not set') });
  const refused = await proxy({ A: 'SECRET\nb' }, '--header', 'Key: env:A');
  expect(refused.stderr).toContain('on one line');
  expect(refused.stderr).not.toContain('SECRET');
  expect((await proxy({ A: 'SECRET…' }, '--header', 'Key: env:A')).stderr).toContain('cannot send the character "…"');
});

const VS_CODE = `{
	// Asked for once.
	"inputs": [{ "type": "promptString", "id": "key", "password": true }],
	"servers": {
		"shop": {
			"type": "stdio",
			"command": "python", // or python3
			"args": [
				// The server.
				"\${workspaceFolder}/server.py",
				"--key=SECRET",
			],
			"cwd": "\${workspaceFolder}",
			"envFile": ".env",
			"dev": { "watch": "*.py" }
		},
		"mail": {
			"type": "http",
			"url": "${EXAMPLE}",
			"headers": {
				// Lasts a year.
				"Authorization": "Bearer \${input:key}"
			}
		},
	}
}
`;

test("VS Code's file keeps its layout, comments, line ends, mark, mode and link, and comes back whole", async () => {
  const asSaved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const { folder, file, text, original, wrap } = await configuration(asSaved(VS_CODE));
  const link = join(folder, 'link.json');
  await chmod(file, 0o600);
  await symlink(file, link);
  const { stdout } = await run(NODE, [CLI, 'wrap', link], { env: { PATH: '' } });
  expect(stdout).toBe(`shop: wrapped, as proxy -- python …
mail: wrapped, as proxy --url … --header "Authorization: env:MCP_HEADER_AUTHORIZATION"

The proxy runs as ${NODE} ${CLI}. If either moves, run wrap again.
Saved ${link}, with a backup in ${file}.bak. Restart the host to use it.
`);
  const wrapped = VS_CODE.replace('"python"', `"${NODE}"`)
    .replace('// The server.', [`"${CLI}",`, '"proxy",', '"--",', '"python",', '$&'].join('\n\t\t\t\t'))
    .replace('"http"', '"stdio"')
    .replace('"Authorization"', '"MCP_HEADER_AUTHORIZATION"')
    .replace('"headers"', '"env"')
    .replace(
      `"url": "${EXAMPLE}"`,
      `"command": "${NODE}",\n\t\t\t"args": ["${CLI}", "proxy", "--url", "${EXAMPLE}", "--header", "Authorization: env:MCP_HEADER_AUTHORIZATION"]`,
    );
  expect(await text()).toBe(asSaved(wrapped));
  expect((await lstat(link)).isSymbolicLink()).toBe(true);
  for (const path of [file, `${file}.bak`]) expect((await stat(path)).mode & 0o777).toBe(0o600);

  expect((await wrap()).stdout).toBe(`shop: already wrapped\nmail: already wrapped\n\n${file} is unchanged.\n`);
  await wrap('--undo');
  expect(await text()).toBe(original);
  await wrap();
  expect((await readdir(folder)).sort()).toEqual(['link.json', 'mcp.json', 'mcp.json.2.bak', 'mcp.json.bak']);
  expect(await readFile(`${file}.bak`, 'utf8')).toBe(original);
  expect(await readFile(`${file}.2.bak`, 'utf8')).toBe(asSaved(wrapped));
});

test("the named servers are found in VS Code's settings and workspaces, and no other is touched", async () => {
  const list = (name) => `{ "${name}": { "command": "a" }, "other": { "command": "b" } }`;
  const settings = (a, b) => `"size": 1, "size": 2, "mcp": { "servers": ${list(a)} }, "mcp.servers": ${list(b)}`;
  const { wrap, text } = await configuration(`{ "settings": { ${settings('w', 'x')} }, ${settings('y', 'z')} }`);
  await wrap('z', 'y', 'x', 'w');
  expect((await text()).match(/"proxy", "--", "a"/g)).toHaveLength(4);
  expect((await text()).match(/"other": \{ "command": "b" \}/g)).toHaveLength(4);
});

test('undoing keeps the edits made since, and nothing that is printed has a secret', async () => {
  const before = {
    local: { command: 'npx -y shop --key SECRET', env: { KEY: 'SECRET' } },
    missing: { command: '/no/such --key a/SECRET' },
    remote: { url: 'https://example.org/s/SECRET0123456789abc/mcp', headers: { Key: 'SECRET', Team: '${env:TEAM}' } },
  };
  const { wrap, edit, servers } = await configuration(before);
  const { stdout } = await wrap();
  expect((await servers()).remote.args.join()).not.toContain('SECRET');
  await edit('"proxy",', '"proxy", "--except", "SECRET", "--no-sql",');
  await edit('--key SECRET"', '--key SECRET", "--new"');
  await edit('"MCP_HEADER_KEY": "SECRET"', '"MCP_HEADER_KEY": "NEWER", "MINE": "1"');
  await edit('"--url"', '"--header=Added: yes", "--url"');
  const undone = await wrap('--undo');
  expect(undone.stdout).toContain('local: unwrapped, which drops --except, --no-sql\n');
  expect(stdout + undone.stdout).not.toContain('SECRET');
  expect(await servers()).toEqual({
    local: { ...before.local, args: ['--new'] },
    missing: before.missing,
    remote: { ...before.remote, headers: { Key: 'NEWER', Team: '${env:TEAM}', Added: 'yes' }, env: { MINE: '1' } },
  });
});

test('an entry wrapped by hand or from another folder gets our paths, keeps its options, and unwraps', async () => {
  const rest = ['proxy', '--over', '9', '--', 'python', 'server.py'];
  const npx = { command: 'npx', args: ['-y', 'mcp-vitrine@latest', ...rest] };
  const { wrap, edit, folder, servers } = await configuration({
    byHand: { command: 'mcp-vitrine', args: rest },
    moved: { command: '/old/node', args: ['--no-warnings', '/old/clone/dist/cli.js', ...rest] },
    npx,
    theirs: { command: 'node', args: ['PLACE/dist/cli.js', ...rest] },
  });
  await edit('PLACE', folder);
  await mkdir(join(folder, 'dist'));
  await writeFile(join(folder, 'dist/cli.js'), '');
  await writeFile(join(folder, 'package.json'), '{ "name": "another" }');
  const { theirs } = await servers();
  await wrap();
  expect(await servers()).toEqual({
    byHand: { command: NODE, args: [CLI, ...rest] },
    moved: { command: NODE, args: ['--no-warnings', CLI, ...rest] },
    npx,
    theirs: { command: NODE, args: [CLI, 'proxy', '--', 'node', ...theirs.args] },
  });
  await wrap('--undo');
  const plain = { command: 'python', args: ['server.py'] };
  expect(await servers()).toEqual({ byHand: plain, moved: plain, npx: plain, theirs });
});

test("undoing brings no url into Claude Desktop's file that was not there", async () => {
  const byHand = { command: NODE, args: [CLI, 'proxy', '--url', EXAMPLE] };
  const { wrap, text, original } = await configuration({ byHand, url: { url: EXAMPLE } }, 'claude_desktop_config.json');
  expect((await wrap()).stdout).toContain('url: wrapped');
  expect((await wrap('--undo')).stdout).toContain('byHand: left alone, because this host cannot reach a URL');
  expect(await text()).toBe(original);
});

test('an entry that the proxy cannot serve is left alone, with the reason', async () => {
  const cases = [
    [{ type: 'sse', url: EXAMPLE }, 'old SSE'],
    [{ url: 'https://example.org/sse?key=SECRET' }, 'old SSE'],
    [{ type: 'ws', url: EXAMPLE }, '"type"'],
    [{ type: 'http', url: 'unix:///SECRET.sock' }, 'does not start with http'],
    [{ url: 'https://me:SECRET@example.org' }, 'user name'],
    [{ url: EXAMPLE, auth: { CLIENT_SECRET: 'SECRET' } }, '"auth"'],
    [{ url: EXAMPLE, oauth: { clientId: 'a' } }, '"oauth"'],
    [{ url: 'https://api.githubcopilot.com/mcp/' }, 'Authorization header'],
    [{ url: EXAMPLE, headers: { Key: 1 } }, 'one of its headers'],
    [{ url: EXAMPLE, command: 'a' }, 'both'],
    [{ command: 'a', sandboxEnabled: true }, 'sandbox'],
    [{ command: 'node', dev: { debug: { type: 'node' } } }, 'dev.debug'],
    [{ command: 'a', args: 'SECRET' }, 'not a list'],
    [{ command: 'ssh', args: ['box', 'mcp-vitrine', 'proxy', '--', 'a'] }, 'within another command'],
    [{ command: 'mcp-vitrine proxy -- a' }, 'within another command'],
    [{}, 'no text'],
    [null, 'not an object'],
  ];
  const { wrap, text, original, folder } = await configuration({ ...cases.map(([entry]) => entry) });
  const { code, stdout } = await wrap();
  for (const [at, [, reason]] of cases.entries())
    expect(stdout).toMatch(new RegExp(`^${at}: left alone, because .*${reason}`, 'm'));
  expect(stdout).not.toContain('SECRET');
  expect([code, await text(), await readdir(folder)]).toEqual([0, original, ['mcp.json']]);
});

test.each([
  ['has no server "b". It has a.', { a: { command: 'a' } }, 'a', 'b'],
  ['is not JSON: invalid symbol on line 2.', '{ "servers":\n { "a": { "command": SECRET } } }'],
  ['is not JSON: value expected on line 1.', ''],
  ['has no servers under', '[]'],
  ['the key "servers" a second time on line 2', '{ "servers": { "a": { "command": "a" } },\n"servers": {} }'],
  ['the key "a" a second time', '{ "servers": { "a": { "command": "a" }, "a": {} } }'],
  ['the key "K" a second time', '{ "servers": { "a": { "command": "a", "env": { "K": "SECRET", "K": "" } } } }'],
  ['not saved as UTF-8', Buffer.from('\uFEFF{}', 'utf16le')],
])('a file is refused and unchanged: %s', async (message, content, ...names) => {
  const { wrap, text, original, folder } = await configuration(content);
  const { code, stderr } = await wrap(...names);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('SECRET');
  expect([code, await text(), await readdir(folder)]).toEqual([2, original, ['mcp.json']]);
});

test("a copy in npx's cache undoes, but does not write its own path", async () => {
  const { folder, file, wrap, text, original } = await configuration({ a: { command: 'a' } });
  const copy = join(folder, '_npx/0a1b/node_modules/mcp-vitrine');
  await cp('dist', join(copy, 'dist'), { recursive: true, filter: (path) => path !== join('dist', 'types') });
  await cp('package.json', join(copy, 'package.json'));
  await symlink(resolve('node_modules'), join(copy, 'node_modules'));
  const cached = (...args) => run(NODE, [join(copy, 'dist/cli.js'), 'wrap', file, ...args]);
  expect(await cached()).toMatchObject({ code: 2, stderr: expect.stringContaining('npm install --global') });
  expect(await text()).toBe(original);
  await wrap();
  expect((await cached('--undo')).stdout).toContain('a: unwrapped');
  expect(await text()).toBe(original);
});
