import type { Header } from '../../capture/records';
import { asObject, asString, isObject, type JsonObject } from '../../json/values';
import { UsageError } from '../../net/usage-error';
import { requireHeader } from '../headers';
import { BACKSLASH_HINT } from './syntax';
import type { Expand } from './variables';

export type ServerEntry =
  | {
      type: 'stdio';
      command: string;
      args: string[];
      env: Record<string, string>;
      cwd?: string;
      envFile?: string;
    }
  | { type: 'remote'; url: string; headers: Header[]; transport?: 'http+sse' }
  /** `problem` is a sentence for the user, without the server's name. */
  | { type: 'unusable'; problem: string }
  | { type: 'disabled' };

/** `serverUrl` is Windsurf's spelling and `httpUrl` is Gemini CLI's; READMEs mix them with the rest. */
export const urlOf = (entry: JsonObject): unknown => entry.url ?? entry.serverUrl ?? entry.httpUrl;

export function readEntry(entry: unknown, expand: Expand): ServerEntry {
  try {
    if (!isObject(entry)) throw new UsageError('The entry must be an object with a "command" or a "url".');
    if (entry.disabled === true || entry.enabled === false) return { type: 'disabled' };
    const isRemote = urlOf(entry) && !(entry.command && /^(stdio)?$/i.test(asString(entry.type) ?? ''));
    if (isRemote) return readRemote(entry, expand);
    if (entry.command) return readStdio(entry, expand);
    throw new UsageError('The entry needs a "command" or a "url".');
  } catch (error) {
    if (error instanceof UsageError) return { type: 'unusable', problem: error.message };
    throw error;
  }
}

function readRemote(entry: JsonObject, expand: Expand): ServerEntry {
  const url = expand(requireString(urlOf(entry), '"url"')).trim();
  const headers = readPairs(entry, 'headers', expand).map((pair) => requireHeader(...pair));
  const isLegacy = asString(entry.type ?? entry.transport)?.toLowerCase() === 'sse';
  return { type: 'remote', url, headers, ...(isLegacy && { transport: 'http+sse' }) };
}

function readStdio(entry: JsonObject, expand: Expand): ServerEntry {
  const args = entry.args ?? [];
  if (!Array.isArray(args)) throw new UsageError('"args" must be a list, such as ["-y", "my-server"].');
  const path = (key: string): string => expand(requireString(entry[key], `"${key}"`));
  // mcp-remote and `sh -c` expand their own arguments, from the environment that the entry gives them.
  const mayBeGiven = (name: string): boolean => !!entry.envFile || Object.hasOwn(asObject(entry.env), name);
  return {
    type: 'stdio',
    command: path('command'),
    args: args.map((arg, i) => expand(requireScalar(arg, `Item ${i + 1} of "args"`), mayBeGiven)),
    env: Object.fromEntries(readPairs(entry, 'env', expand)),
    ...(!!entry.cwd && { cwd: path('cwd') }),
    ...(!!entry.envFile && { envFile: path('envFile') }),
  };
}

function readPairs(entry: JsonObject, key: string, expand: Expand): Header[] {
  const pairs = entry[key] ?? {};
  if (!isObject(pairs)) throw new UsageError(`"${key}" must be an object, such as {"NAME": "value"}.`);
  return Object.entries(pairs)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name, expand(requireScalar(value, `${JSON.stringify(name)} in "${key}"`))]);
}

const requireScalar = (value: unknown, place: string): string =>
  requireString(typeof value === 'boolean' ? String(value) : value, place);

/** "C:\tools\node" is valid JSON, but holds a tab and a line break. */
const MANGLED_PATH = /^[A-Za-z]:(?:\\.*)?[\b\f\n\r\t]/;

function requireString(value: unknown, place: string): string {
  if (typeof value !== 'string') throw new UsageError(`${place} must be a string.`);
  if (MANGLED_PATH.test(value)) throw new UsageError(`${place} holds a control character. ${BACKSLASH_HINT}`);
  return value;
}
