import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Pins } from '../core/capture/records';
import { webUrl } from '../core/net/address';

export interface ConnectOptions extends Pick<Pins, 'protocol' | 'transport' | 'route'> {
  header?: string[];
  config?: string;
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

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

function origins(text: string, earlier?: string[]): string[] {
  const url = webUrl(text);
  if (!url) throw new InvalidArgumentError('An origin looks like https://example.com.');
  return repeated(url.origin, earlier);
}

/** A browser keeps captures and drafts by origin, so the page takes the same port whenever it is free. */
export const USUAL_PORT = 7319;

export const withPort = (command: Command, byDefault = 'a free one'): Command =>
  command
    .option('--port <number>', `the port to serve on; by default ${byDefault}`, port)
    .option('--page-origin <origin>', 'lets in a copy of the page that is hosted there; repeatable', origins);

export const withPage = (command: Command, byDefault?: string): Command =>
  withPort(command, byDefault).option('--no-open', 'opens no browser');

export const withHeaders = (command: Command): Command =>
  command.option('-H, --header <"Name: value">', 'goes with every request; repeatable', repeated);

export const withConnecting = (command: Command): Command =>
  withHeaders(command)
    .option(
      '--config <file>',
      'an mcp.json of Claude, Cursor or VS Code; an address may then be a name in it',
    )
    .addOption(new Option('--protocol <name>', 'instead of detecting it').choices(['mcp', 'a2a']))
    .option('--protocol-version <version>', 'such as 2025-11-25 or 0.3')
    .option('--transport <name>', 'streamable-http, http+sse, websocket, json-rpc or http+json')
    .option('--trust <origin>', 'may be dialled when a card or a redirect names it; repeatable', origins);
