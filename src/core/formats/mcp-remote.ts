import type { Header } from '../capture/records';
import { variableExpander } from './config-variables';
import { requireHeader } from './pasted-headers';

const PACKAGE = /(?:^|[\\/])mcp-remote(?:@[^\\/]*|\.cmd)?$/;

/** mcp-remote bridges stdio to a remote server, which can as well be reached without it. */
export function bridgedServer(
  commandLine: string[],
  env: Record<string, string>,
): { address: string; headers: Header[] } | undefined {
  const start = commandLine.findIndex((word) => PACKAGE.test(word));
  if (start < 0) return undefined;
  const expand = variableExpander({ env }, []);
  const args = commandLine.slice(start + 1).map((arg) => expand(arg));
  const address = args.find((arg) => /^https?:\/\//i.test(arg));
  if (address === undefined) return undefined;
  const headers = args
    .filter((_arg, i) => args[i - 1] === '--header')
    .map((line) => {
      const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line) ?? [];
      return requireHeader(name, value);
    });
  return { address, headers };
}
