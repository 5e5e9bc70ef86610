#!/usr/bin/env node
// The `mcp-vitrine` program: its commands and options, and the exit code for each outcome.
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { Intake } from '../base/intake.ts';
import { isObject } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import { readLocale } from '../data/values/locale.ts';
import type { Target } from '../proxy/message.ts';
import type { ProxyOptions } from '../proxy/run.ts';
import type { Remote } from '../proxy/sign-in/grants.ts';
import type { CallOptions } from './call.ts';
import { UsageError } from './errors.ts';
import { HEADER, variableIn } from './from-environment.ts';
import type { PreviewOptions } from './preview.ts';
import { extendPath, wordsOf } from './server-command.ts';
import type { WrapOptions } from './wrap/run.ts';

const EXIT = { toolFailed: 1, usage: 2, serverFailed: 3 };

interface TargetOptions {
  url?: URL;
  header?: Record<string, string>;
  clientId?: string;
  callbackPort?: number;
}

// Each command loads its own code, so that a host that waits for the proxy does not wait for the others.
const program = new Command('mcp-vitrine')
  .description('See what an MCP server gives the person and the model, or add views to one.')
  .version(manifest.version)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

withTarget(program.command('preview'))
  .summary('open a local MCP Apps host on a server')
  .description('Serves a page on this machine that calls tools, draws their views and reads resources.')
  .usage('[options] (--url <url> | -- <command...>)')
  .option('--port <number>', 'the port on 127.0.0.1 (default: any free one)', parsePort)
  .option('--watch [paths...]', 'restart the server when its code changes, or these files and folders')
  .option(
    '--ignore <glob>',
    'files or folders not to watch, such as what the server writes; may be repeated',
    parseIgnored,
  )
  .addHelpText(
    'after',
    '\nExamples:\n  mcp-vitrine preview -- node server.js\n  mcp-vitrine preview --watch -- tsx server.ts\n' +
      '  mcp-vitrine preview --watch src templates -- python src/server.py\n  mcp-vitrine preview --url http://127.0.0.1:3000/mcp',
  )
  .action(async (command: string[], options: TargetOptions & PreviewOptions) => {
    const { runPreview } = await import('./preview.ts');
    await runPreview(targetOf(command, options), options);
  });

withTarget(program.command('call').argument('<tool>', "the tool's name"))
  .summary('call one tool, and print what the model gets')
  .description('Calls one tool and prints what the model gets.')
  .usage('<tool> [options] (--url <url> | -- <command...>)')
  .option('--args <json>', "the tool's arguments, as a JSON object", parseArguments, {})
  .option('--json', 'print the whole result as JSON')
  .option('--html <file>', 'also save the view as one page that works offline')
  .option('--no-apps', 'call as a client without MCP Apps')
  .addHelpText(
    'after',
    `\nExample:\n  mcp-vitrine call weather --args '{"year":2015}' --html view.html -- node server.js\n\n` +
      'Exit codes:\n  0  the tool succeeded\n  1  the tool reported an error\n  2  bad usage, or no such tool\n  3  the server, or saving the page, failed',
  )
  .action(async (tool: string, command: string[], options: TargetOptions & CallOptions & { apps: boolean }) => {
    const [{ connectUpstream }, { callTool }] = await Promise.all([import('./upstream.ts'), import('./call.ts')]);
    const upstream = await connectUpstream(targetOf(command, options), {
      declaresApps: options.apps,
      sharesTerminal: true,
    });
    if (!(await callTool(upstream.forward, tool, options).finally(upstream.close))) process.exitCode = EXIT.toolFailed;
  });

withTarget(program.command('proxy'))
  .summary('give an unchanged server views, and hold its large results')
  .description('Stands between a host, which starts it as a stdio server, and any MCP server.')
  .usage('[options] (--url <url> | -- <command...>)')
  .option('--tools <glob>', 'only these tools; may be repeated (default: all)', parseGlob)
  .option('--except <glob>', 'not these tools; may be repeated', parseGlob)
  .option('--trust <glob>', "let these tools' results have buttons, forms and refresh; may be repeated", parseGlob)
  .option('--over <characters>', 'hold tables, JSON and logs that are longer than this', parseCount, 40_000)
  .option('--locale <locale>', 'the locale in which the server writes numbers and dates, such as de-DE', parseLocale)
  .option('--store <folder>', 'where results are kept, or "memory" (default: in your cache folder)')
  .option('--no-sql', 'do not let the model question results in SQL')
  .option('--path <folder>', "also look for the server's command here, after PATH; may be repeated", parseFolder)
  .addOption(new Option('--was <note>', 'a note from wrap, for wrap --undo').hideHelp())
  .addHelpText('after', "\nExample:\n  mcp-vitrine proxy --except 'edit_*' -- python server.py")
  .action(async (command: string[], options: TargetOptions & ProxyOptions & { path?: string[] }) => {
    extendPath(options.path ?? []);
    const { runProxy } = await import('../proxy/run.ts');
    process.exitCode = await runProxy(targetOf(command, options), options).catch(report);
    // A poll that is still held would keep the process alive.
    process.stdout.write('', () => process.exit());
  });

program
  .command('wrap')
  .summary("put the proxy before the servers in a host's configuration")
  .description('Puts the proxy before the servers in a configuration of Claude Desktop, Cursor or VS Code.')
  .argument('<file>', "the host's configuration, of which a backup is kept")
  .argument('[name...]', 'only these servers (default: all)')
  .option('--undo', 'take the proxy out again')
  .addHelpText(
    'after',
    '\nExamples:\n  mcp-vitrine wrap ~/.cursor/mcp.json\n  mcp-vitrine wrap .vscode/mcp.json shop --undo',
  )
  .action(async (file: string, names: string[], options: WrapOptions) => {
    const { runWrap } = await import('./wrap/run.ts');
    runWrap(file, names, options);
  });

withRemoteOptions(program.command('sign-in').requiredOption('--url <url>', 'a Streamable HTTP server', parseUrl))
  .summary('sign in to a remote server, before a host starts')
  .description('Signs in to a server in the browser, and keeps the tokens for the other commands.')
  .action(async (options: TargetOptions) => (await import('./sign-in.ts')).runSignIn(targetOf([], options) as Remote));

program
  .command('sign-out')
  .summary("delete a remote server's tokens")
  .description("Deletes a server's tokens from this machine.")
  .requiredOption('--url <url>', 'the URL with which you signed in', parseUrl)
  .action(async ({ url }: Remote) => (await import('./sign-in.ts')).runSignOut(url));

function withTarget(command: Command): Command {
  return withRemoteOptions(
    command
      .argument('[command...]', 'the command that starts a stdio server, after --')
      .option('--url <url>', 'a Streamable HTTP server, in place of a command; env:NAME reads a variable', parseUrl),
  );
}

function withRemoteOptions(command: Command): Command {
  return command
    .option('--client-id <id>', 'your own OAuth client; put any secret in MCP_VITRINE_CLIENT_SECRET')
    .option('--callback-port <number>', 'the port to which a sign-in comes back (default: any free one)', parsePort)
    .option(
      '--header <line>',
      'an HTTP header, as "Name: value" or "Name: env:VARIABLE"; may be repeated',
      parseHeader,
    );
}

function targetOf([first, ...rest]: string[], { url, header, clientId, callbackPort }: TargetOptions): Target | Remote {
  const [command, ...args] = first ? [...wordsOf(first), ...rest] : [];
  if (url && !command) return { url, headers: header ?? {}, clientId, callbackPort };
  if (command && !url && !header && !clientId && !callbackPort) return { command, args };
  throw new UsageError(
    'Name the server: either a command after --, as in "-- node server.js", or --url with any --header.',
  );
}

function resolved(value: string): string {
  const variable = variableIn(value);
  const text = variable ? process.env[variable] : value;
  if (text === undefined) throw new InvalidArgumentError(`The variable ${variable} is not set.`);
  return text;
}

function parseUrl(given: string): URL {
  const text = resolved(given);
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError('It must be a URL that starts with http:// or https://.');
}

function parseHeader(line: string, earlier: Record<string, string> | undefined): Record<string, string> {
  const [, name, value = ''] = HEADER.exec(line) ?? [];
  const text = resolved(value).trim();
  // Fetch would refuse these too, but with an error that quotes the secret or names no header.
  if (!name || /[\r\n]/.test(text)) throw new InvalidArgumentError('It must be "Name: value", on one line.');
  const [unsendable] = /[\u{100}-\u{10ffff}]/u.exec(text) ?? [];
  if (unsendable) throw new InvalidArgumentError(`HTTP cannot send the character "${unsendable}" in a header.`);
  return { ...earlier, [name]: text };
}

function parseFolder(folder: string, earlier: string[] = []): string[] {
  return [...earlier, folder];
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 65535.');
}

function parseCount(text: string): number {
  if (/^(\d+|\d{1,3}([,_]\d{3})+)$/.test(text)) return Number(text.replace(/\D/g, ''));
  throw new InvalidArgumentError('It must be a whole number, such as 40000.');
}

function parseLocale(text: string): string {
  try {
    return readLocale(text, new Intake('locale'));
  } catch {
    throw new InvalidArgumentError('It must be a locale that Intl knows, such as de-DE.');
  }
}

/** A tool's name has no comma, so one outside braces can only part two globs. */
function parseGlob(text: string, earlier: string[] = []): string[] {
  const globs = text.split(/,(?![^{]*\})/).map((glob) => glob.trim());
  if (globs.includes('')) throw new InvalidArgumentError('It must be a name or a pattern, such as "list_*".');
  return [...earlier, ...globs];
}

function parseIgnored(glob: string, earlier: string[] = []): string[] {
  if (glob.trim() === '') throw new InvalidArgumentError('It must be a path or a pattern, such as out or "*.html".');
  return [...earlier, glob];
}

function parseArguments(text: string): object {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}`);
  }
  throw new InvalidArgumentError('It must be a JSON object, such as {"year":2015}.');
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** Gives the exit code. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode && EXIT.usage;
  console.error(`error: ${messageOf(error)}`);
  return error instanceof UsageError ? EXIT.usage : EXIT.serverFailed;
}

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
