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

const CONFIG_START = /^(?:\{|"[^"]*"\s*:|\/[/*][^]*\{)/;

const USE_CONFIG = 'For commands and environment variables, run `wirelens --config FILE`.';

/**
 * Reads what was put in the address box: an address, a curl command or an mcp.json. Gives at least one target.
 * `onSkipped` hears of each enabled server of a config that is not among them.
 */
export function readPasted(text: string, onSkipped?: (reason: string) => void): PastedTarget[] {
  const bare = withoutCodeFence(text).trim();
  if (CONFIG_START.test(bare)) return configTargets(text, onSkipped);
  return [readCurl(bare) ?? { address: bare, headers: [] }];
}

function configTargets(text: string, onSkipped?: (reason: string) => void): PastedTarget[] {
  const targets: PastedTarget[] = [];
  let firstProblem: string | undefined;
  for (const server of readClientConfig(text, { env: {} })) {
    const subject = `Server ${JSON.stringify(server.name)}:`;
    try {
      const target = targetOf(server);
      if (!target && server.type === 'stdio') onSkipped?.(`${subject} It is a command. ${USE_CONFIG}`);
      if (!target) continue;
      requireOwnHost(target.address, target.headers);
      const headers = target.headers.filter(([name]) => !isSetAutomatically(name));
      targets.push({ name: server.name, address: target.address, headers });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      firstProblem ??= `${subject} ${error.message}`;
      onSkipped?.(`${subject} ${error.message}`);
    }
  }
  if (targets.length > 0) return targets;
  throw new UsageError(`${firstProblem ?? 'The config has no enabled server with a URL.'} ${USE_CONFIG}`);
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
