import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { mergeHeaders } from '../../core/capture/headers';
import type { Header, Pins } from '../../core/capture/records';
import { checkPins } from '../../core/engine/connections/pins';
import type { ConfiguredServer } from '../../core/formats/config/read';
import { SERVER_NAME } from '../../core/formats/project/name';
import { withoutQuery } from '../../core/model/causes/explanation';
import { hostOf, parseAddress, stdioAddress } from '../../core/net/address';
import type { HeadersHelper } from '../../core/net/credentials/helper';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';
import { type Hello, helperUrlOf, type Target } from '../../core/relay/messages';
import { fingerprintOf, whyUnstartable, type Command } from '../network/child';
import type { ConnectOptions } from '../options';
import { tell } from '../terminal';
import { findProject, type ProjectOptions, projectPath } from './find-project';
import type { ProjectFile } from './project-file';
import { UnknownServer } from './unknown-server';

/** A project's servers have more. `label` takes the place of the name in a `stdio:` address. */
type Server = ConfiguredServer & {
  pins?: Pins;
  watch?: string[];
  environment?: string | undefined;
  label?: string;
};

/** The servers that the command line names. */
export interface Named {
  targets: Target[];
  /** The stdio servers' commands, by the name in their `stdio:` address. */
  commands: Map<string, Command>;
  /** The headers helpers, by `helperUrlOf` their targets. */
  helpers: Map<string, HeadersHelper['run']>;
  skipped?: Hello['skipped'];
}

/** What a message calls a server. A query may hold a key. */
export const labelOf = ({ name, address }: Target): string =>
  name ?? (address.startsWith('stdio:') ? address : withoutQuery(new URL(address)));

/**
 * Whether an argument is a file and not an address. A missing file is recognised by its path or its extension.
 * `server.py` is a script, but `shop.com.py` is a host in Paraguay.
 */
const namesFile = (word: string): boolean =>
  !/^(localhost\b|\w+:\/\/)/.test(word) &&
  (existsSync(word) ||
    /^([./~\\]|[a-z]:\\)|^[^/]*\.(wirelens|har|jsonl?|ndjson|sse|txt|log|gz|[cm]?[jt]s)$|^[^/.]*\.py$/i.test(
      word,
    ));

/** The arguments that are files. A server's name wins over a file or a folder of that name. */
export async function filesAmong(words: string[], options: ProjectOptions): Promise<string[]> {
  const files = words.filter(namesFile);
  if (!files.some((word) => SERVER_NAME.test(word))) return files;
  if (options.config !== undefined) return files.filter((word) => !SERVER_NAME.test(word));
  const names = (await findProject(options))?.names ?? [];
  return files.filter((word) => !names.includes(word));
}

export function addressOf(word: string): URL {
  if (namesFile(word)) {
    throw new UsageError(
      `${word} is a file, but an address is expected. For a config, use --config ${word}. For a stdio server, put its command after “--”.`,
    );
  }
  if (/^[\w-]+$/.test(word) && word !== 'localhost') throw new UnknownServer(word);
  const address = parseAddress(word);
  if (address.protocol === 'stdio:')
    throw new UsageError('For a stdio server, put its command after “--”, as in: wirelens -- node server.js');
  return address;
}

/** Throws if the command cannot be started. Returns the name for its `stdio:` address. */
export function checkedCommand(command: Command): string {
  const problem = whyUnstartable(command);
  if (problem) throw new UsageError(`${problem}.`);
  return basename(command.command);
}

/**
 * Resolves addresses, a stdio command, and the names in a config or in wirelens.json. With no name, all the servers of
 * --config are used, but none of a file that was merely found.
 */
export async function namedTargets(
  words: string[],
  command: Command | undefined,
  options: ConnectOptions,
): Promise<Named> {
  const pins = pinsOf(options);
  const headers = parseHeaderLines(options.header ?? []);
  const configured = await configuredServers(words, options);

  const servers = configured.filter((server) => !problemOf(server));
  for (const word of words.filter((candidate) => !configured.some(({ name }) => name === candidate)))
    servers.push({ name: word, type: 'remote', url: addressOf(word).href, headers: [] });
  if (command) servers.push({ name: checkedCommand(command), type: 'stdio', env: {}, ...command });
  const skipped = configured.filter((server) => server.type === 'unusable');
  return { ...targetsOf(servers, headers, pins, configured), skipped };
}

/** A server that was picked in the page. */
export function projectTarget(
  file: ProjectFile,
  name: string,
  label: string,
  options: ConnectOptions,
): Named {
  const server = { ...file.server(name), label };
  if (server.type === 'unusable') throw new UsageError(server.problem);
  return targetsOf([server], parseHeaderLines(options.header ?? []), pinsOf(options), [server]);
}

function pinsOf(options: ConnectOptions): Pins {
  const { route, protocol, protocolVersion: version, transport, trust: trustedOrigins } = options;
  const pins: Pins = { route, protocol, version, transport, trustedOrigins };
  checkPins(pins);
  return pins;
}

/** One broken entry does not keep the others from being used, unless it was asked for by name. */
async function configuredServers(words: string[], options: ConnectOptions): Promise<Server[]> {
  const { config, client, env } = options;
  if (config === undefined && client)
    throw new UsageError('--client says how to read a config. Name the file with --config.');
  const names = words.filter((word) => SERVER_NAME.test(word));
  // A broken wirelens.json must not stop a command that has no use for it.
  if (env !== undefined || (config === undefined ? names.length > 0 : projectPath(options))) {
    const project = await findProject(options);
    return project ? projectServers(project, names, config !== undefined && words.length === 0) : [];
  }
  return config === undefined ? [] : clientServers(config, client, words);
}

function projectServers(file: ProjectFile, names: string[], wantsAll: boolean): Server[] {
  if (wantsAll && file.names.length === 0) throw new UsageError(`${file.shownPath} lists no "servers".`);
  const servers = (wantsAll ? file.names : [...new Set(names)]).map((name) => file.server(name));
  const problems = servers.flatMap((server) => (server.type === 'unusable' ? server.problem : []));
  if (problems.length > 0 && (!wantsAll || problems.length === servers.length))
    throw new UsageError(problems.join(' '));
  for (const server of servers) {
    const line = server.type === 'unusable' ? `Skipped. ${problemOf(server)}` : file.notice(server.name);
    if (line) tell(line);
  }
  return servers;
}

async function clientServers(
  config: string,
  client: ConnectOptions['client'],
  words: string[],
): Promise<Server[]> {
  const file = await (await import('./config-file')).ConfigFile.read(config, client);
  const names = words.filter((word) => file.names.includes(word));
  const unknown = words.find((word) => !names.includes(word) && !/[.:/]/.test(word));
  if (unknown !== undefined) throw file.noSuchServer(unknown);

  const servers = await file.servers(names);
  const problems = servers.flatMap((server) => problemOf(server) ?? []);
  if (problems.length > 0 && (names.length > 0 || problems.length === servers.length))
    throw new UsageError(`${problems.join(' ')} ${file.summary}`);
  for (const line of [...file.remarksOn(servers), ...problems.map((problem) => `Skipped. ${problem}`)])
    tell(line);
  return servers;
}

/** Adds a hash of each command to its address, since a page keeps drafts by address and many servers are `stdio:node`. */
export function withFingerprints(named: Named): Named {
  const targets = named.targets.map((target) => {
    const command =
      target.address.startsWith('stdio:') && named.commands.get(hostOf(new URL(target.address)));
    return command ? { ...target, address: target.address + fingerprintOf(command) } : target;
  });
  return { ...named, targets };
}

function targetsOf(servers: Server[], headers: Header[], given: Pins, configured: Server[]): Named {
  const named: Named = { targets: [], commands: new Map(), helpers: new Map() };
  for (const server of servers) {
    const configName = configured.includes(server) ? server.name : undefined;
    const watching = server.watch?.length ? server.watch : undefined;
    const pins = { ...given };
    for (const [key, value] of Object.entries(server.pins ?? {})) pins[key as 'version'] ??= value as string;
    if (server.type === 'remote') {
      const transport = pins.transport ?? server.transport;
      named.targets.push({
        name: configName,
        address: server.url,
        headers: mergeHeaders(server.headers, headers),
        pins: { ...pins, transport },
        oauth: server.oauth,
        secrets: server.secrets,
        watching,
        environment: server.environment,
        helpersHeaders: server.helper?.printed,
      });
      if (server.helper) named.helpers.set(helperUrlOf(named.targets.at(-1)!), server.helper.run);
    } else if (server.type === 'stdio') {
      const { label = server.name, ...command } = server;
      const name = named.commands.has(label) ? `${label} ${named.commands.size + 1}` : label;
      named.commands.set(name, command);
      named.targets.push({
        name: configName,
        address: stdioAddress(name),
        headers: [],
        pins: { version: pins.version },
        watching,
        environment: server.environment,
      });
    }
  }
  return named;
}

function problemOf(server: ConfiguredServer): string | undefined {
  if (server.type === 'disabled') return `Server “${server.name}” is disabled.`;
  return server.type === 'unusable' ? `Server “${server.name}”: ${server.problem}` : undefined;
}
