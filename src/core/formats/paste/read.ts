import type { Header } from '../../capture/records';
import { UsageError } from '../../net/usage-error';
import { type ConfiguredServer, readClientConfig } from '../config/read';
import { withoutCodeFence } from '../config/syntax';
import { isSetAutomatically, requireOwnHost } from '../headers';
import { readCurl } from './curl-command';
import { bridgedServer } from './mcp-remote';

export interface PastedTarget {
  name?: string;
  address: string;
  headers: Header[];
}

/** An enabled server of a config that the page cannot connect to. */
export interface SkippedServer {
  name: string;
  problem: string;
}

export interface Pasted {
  /** There is always at least one. */
  targets: PastedTarget[];
  skipped: SkippedServer[];
}

const CONFIG_START = /^(?:\{|"[^"]*"\s*:|\/[/*][^]*\{)/;

const USE_CONFIG = 'To use stdio servers or environment variables, run `wirelens --config FILE`.';

export const skippedText = ({ name, problem }: SkippedServer): string =>
  `Server ${JSON.stringify(name)}: ${problem}`;

/** Reads what was typed or pasted into the address box: an address, a curl command or an mcp.json. */
export function readPasted(text: string): Pasted {
  const bare = withoutCodeFence(text).trim();
  if (CONFIG_START.test(bare)) return readConfig(text);
  return { targets: [readCurl(bare) ?? { address: bare, headers: [] }], skipped: [] };
}

function readConfig(text: string): Pasted {
  const targets: PastedTarget[] = [];
  const skipped: SkippedServer[] = [];
  let firstRefusal: string | undefined;
  for (const server of readClientConfig(text, { env: {} })) {
    const { name } = server;
    try {
      const target = targetOf(server);
      if (target) {
        requireOwnHost(target.address, target.headers);
        const headers = target.headers.filter(([header]) => !isSetAutomatically(header));
        targets.push({ name, address: target.address, headers });
      } else if (server.type === 'stdio') {
        skipped.push({ name, problem: `A page cannot start a stdio server. ${USE_CONFIG}` });
      }
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      skipped.push({ name, problem: error.message });
      firstRefusal ??= skippedText(skipped.at(-1)!);
    }
  }
  if (targets.length > 0) return { targets, skipped };
  throw new UsageError(`${firstRefusal ?? 'The config has no enabled server with a URL.'} ${USE_CONFIG}`);
}

/** A page never supplies a command: whoever can put text in it could otherwise run programs. */
function targetOf(server: ConfiguredServer): PastedTarget | undefined {
  switch (server.type) {
    case 'remote':
      return { address: server.url, headers: server.headers };
    case 'stdio':
      return bridgedServer([server.command, ...server.args], server.env);
    case 'unusable':
      throw new UsageError(server.problem);
    case 'disabled':
      return undefined;
  }
}
