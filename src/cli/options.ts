/** What a command consists of, and the options that several commands share. */
import { InvalidArgumentError, Option, type Command as Parser } from 'commander';
import type { Pins } from '../core/capture/records';
import { PINNABLE } from '../core/engine/connections/pinnable';
import { type ClientId, CLIENTS } from '../core/formats/config/clients';
import { webUrl } from '../core/net/address';
import type { Command } from './network/child';

export interface CliCommand<Options> {
  /** Declares the command's help, arguments and options. */
  define(parser: Parser): Parser;
  /** What the user may have meant by an option that the command does not have. */
  unknownOptionHint?(name: string): string;
  /**
   * Resolves to the exit status. `serverCommand` is what follows `--`. A UsageError is printed as one line,
   * and gives status 2.
   */
  run(args: string[], options: Options, serverCommand: Command | undefined): Promise<number>;
}

export interface TlsOptions {
  ca?: string[];
  cert?: string;
  key?: string;
  insecure?: boolean;
}

export interface ConnectOptions extends TlsOptions, Pick<Pins, 'protocol' | 'transport' | 'route'> {
  header?: string[];
  config?: string;
  client?: ClientId;
  env?: string;
  protocolVersion?: string;
  trust?: string[];
}

export interface PortOptions {
  port?: number;
  pageOrigin?: string[];
}

export interface PageOptions extends PortOptions {
  open: boolean;
}

/** A browser keeps captures and drafts by origin, so the page takes the same port whenever it is free. */
export const USUAL_PORT = 7319;

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

/** A timer cannot be set for much longer. */
const MAX_SECONDS = 2_000_000;

function parseSeconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0 || Number(text) > MAX_SECONDS)
    throw new InvalidArgumentError('Give a number of seconds, such as 30 or 0.5.');
  return Number(text);
}

function parseOrigins(text: string, earlier?: string[]): string[] {
  const url = webUrl(text);
  if (!url) throw new InvalidArgumentError('An origin looks like https://example.com.');
  return repeated(url.origin, earlier);
}

/** Ends a command's help with examples. */
export const examples = (...lines: string[]): string =>
  ['', 'Examples:', ...lines.map((line) => line && `  ${line}`)].join('\n');

export const SERVER_HELP =
  'SERVER is an address, or a name in wirelens.json or in --config. For a stdio server, leave it out and end with -- command…';

export const SAVE = new Option(
  '--save <file>',
  'save the capture with its secrets masked; name it .har or .otlp.json for those formats, and add .gz to compress it',
);

export const ENV = new Option('--env <name>', 'use this environment of wirelens.json (default: its first)');

export const CLIENT = new Option(
  '--client <name>',
  'read the config as this client does, whatever its path',
).choices(Object.keys(CLIENTS));

export const withPort = (parser: Parser, description: string): Parser =>
  parser
    .option('--port <number>', description, parsePort)
    .option(
      '--page-origin <origin>',
      'allow a copy of the page hosted at this origin (repeatable)',
      parseOrigins,
    );

export const withPage = (parser: Parser): Parser =>
  withPort(parser, `serve the page on this port (default: ${USUAL_PORT}, or any if that is taken)`).option(
    '--no-open',
    'do not open a browser',
  );

export const withHeaders = (parser: Parser): Parser =>
  parser.option('-H, --header <"Name: value">', 'add a header to every request (repeatable)', repeated);

export const withTls = (parser: Parser): Parser =>
  parser
    .option('--ca <file>', 'also trust the certificate authorities in this file (repeatable)', repeated)
    .option('--cert <file>', 'show this client certificate to the servers that you name')
    .option('--key <file>', 'the private key of --cert, if it is in a file of its own')
    .option('--insecure', 'do not check servers’ certificates in this run');

const TRANSPORT_PINS = new Set(Object.values(PINNABLE).flatMap(({ transports }) => transports));

/** The options that name servers, and say how to reach them. */
export const withServers = (parser: Parser): Parser =>
  withTls(withHeaders(parser.optionsGroup('Connection options:')))
    .option(
      '--config <file>',
      'read servers from the MCP config of Claude, VS Code, Cursor, Codex, Gemini CLI or Zed; a name from it can replace ADDRESS',
    )
    .addOption(ENV)
    .addOption(CLIENT)
    .addOption(
      new Option('--protocol <name>', 'use this protocol instead of detecting it').choices(['mcp', 'a2a']),
    )
    .option('--protocol-version <version>', 'use this version, such as 2025-11-25 for MCP or 0.3 for A2A')
    .option('--transport <name>', `use one of ${[...TRANSPORT_PINS].join(', ')}`)
    .option(
      '--trust <origin>',
      'allow requests to another origin that an agent card or a redirect points to (repeatable)',
      parseOrigins,
    )
    .optionsGroup('Options:');

/** For a command that connects, does its work and ends. The time limit reaches it through `stopRequested`. */
export const withConnecting = (parser: Parser): Parser =>
  withServers(
    parser.option(
      '--timeout <seconds>',
      'after this long, cancel what is running and end (default: no limit)',
      parseSeconds,
    ),
  );
