/** Finds the servers of a parsed config, and which client it belongs to. */
import { asArray, asObject, asString, isObject, type JsonObject } from '../../json/values';
import { UsageError } from '../../net/usage-error';
import { type Client, CLIENTS, PROJECT } from './clients';
import { readEntry, type ServerEntry, urlOf } from './entry';
import { type ConfigContext, Variables } from './variables';

export type ConfiguredServer = { name: string } & ServerEntry;

export interface Surroundings extends ConfigContext {
  /** The folders under which Claude Code may have filed this project, best first. Without them, all projects count. */
  projects?: string[];
  /** The contents of the client's `settingsFiles`. */
  settings?: JsonObject[];
}

/** A list counts in any file, so that no server is missed in one that mixes shapes. */
const ALL_LISTS = [
  ...new Map(
    Object.values(CLIENTS).flatMap(({ lists }) => lists.map((path) => [path.join(), path])),
  ).values(),
];

/** Reads a client's config, or a fragment of one. */
export function readServers(root: JsonObject, client: Client, around: Surroundings): ConfiguredServer[] {
  const lists = ALL_LISTS.flatMap((path) => valuesAt(root, path, around.projects)).filter(isObject);
  const entries = lists.length > 0 ? [...new Map(lists.flatMap(Object.entries))] : fragmentEntries(root);
  if (entries.length === 0) throw noServers(root);
  const inputs = [root, asObject(root.settings)]
    .flatMap((holder) => asArray(holder.inputs ?? asObject(holder.mcp).inputs ?? holder['mcp.inputs']))
    .filter(isObject);
  return entries.map(([name, entry]) => ({
    name,
    ...(isTurnedOff(name, root, client, around)
      ? { type: 'disabled' }
      : readEntry(entry, new Variables(client, around, inputs))),
  }));
}

export interface WrittenEntry {
  name: string;
  /** The keys that lead to it from the root. */
  path: string[];
  entry: unknown;
}

/** Every entry as it is written, also those of other projects and those that are turned off. */
export function writtenEntries(root: JsonObject): WrittenEntry[] {
  const projects = Object.keys(asObject(root.projects));
  const paths = ALL_LISTS.flatMap((path) =>
    path.includes(PROJECT) ? projects.map((folder) => path.with(path.indexOf(PROJECT), folder)) : [path],
  );
  const listed = paths.flatMap((path) =>
    Object.entries(asObject(valuesAt(root, path)[0])).map(([name, entry]) => ({
      name,
      path: [...path, name],
      entry,
    })),
  );
  if (listed.length > 0) return listed;
  const loose = fragmentEntries(root).map(([name, entry]) => ({
    name,
    path: entry === root ? [] : [name],
    entry,
  }));
  if (loose.length === 0) throw noServers(root);
  return loose;
}

/** The clients that keep servers where this config has some. */
export const clientsByShape = (root: JsonObject): Client[] =>
  Object.values(CLIENTS).filter(({ lists }) => lists.some((path) => valuesAt(root, path).some(isObject)));

function valuesAt(value: unknown, [key, ...rest]: string[], projects?: string[]): unknown[] {
  if (key === undefined) return [value];
  const members = asObject(value);
  if (key !== PROJECT) return valuesAt(members[key], rest, projects);
  const found = projects
    ? [projects.map((folder) => members[folder] ?? members[folder.replaceAll('\\', '/')]).find(isObject)]
    : Object.values(members);
  return found.flatMap((project) => valuesAt(project, rest));
}

function isTurnedOff(name: string, root: JsonObject, client: Client, around: Surroundings): boolean {
  const { projects, settings = [] } = around;
  const [allowed] = client.allowedList ? valuesAt(root, client.allowedList) : [];
  const disabled = [root, ...settings].flatMap((holder) =>
    (client.disabledLists ?? []).flatMap((path) => valuesAt(holder, path, projects).flatMap(asArray)),
  );
  return (
    disabled.includes(name) ||
    (asArray(allowed).length > 0 && !asArray(allowed).includes(name)) ||
    (!!client.hasSwitches && settings.some((file) => asObject(file[name.toLowerCase()]).enabled === false))
  );
}

/** The folders for which Claude Code's own file has a server with this name, or with any name. */
export const projectsWith = (root: JsonObject, name?: string): string[] =>
  Object.entries(asObject(root.projects))
    .filter(([, project]) =>
      Object.keys(asObject(asObject(project).mcpServers)).some((key) => key === (name ?? key)),
    )
    .map(([folder]) => folder);

function noServers(root: JsonObject): UsageError {
  const elsewhere = projectsWith(root);
  return new UsageError(
    elsewhere.length > 0
      ? `The config has no servers for this folder. Run wirelens in ${elsewhere.slice(0, 5).join(' or ')}.`
      : 'The config has no servers. List them by name under "mcpServers", "servers", "context_servers" or [mcp_servers].',
  );
}

function fragmentEntries(root: JsonObject): [name: string, entry: unknown][] {
  if (isEntry(root)) return [[nameFor(root), root]];
  // Every member must be an object, or the "repository" of a package.json would pass for a server.
  const values = Object.values(root);
  return values.every(isObject) && values.some(isEntry) ? Object.entries(root) : [];
}

const isEntry = (value: JsonObject): boolean => typeof (urlOf(value) ?? value.command) === 'string';

/** Names a lone entry after its host or its program. The rest of an address or a command line may hold a secret. */
function nameFor(entry: JsonObject): string {
  const host = /\/\/(?:[^/]*@)?([^/?#]+)/.exec(asString(urlOf(entry)) ?? '')?.[1];
  const program = asString(entry.command)
    ?.split(/ -| \w+:/)[0]!
    .split(/[\\/]/)
    .at(-1);
  return asString(entry.name) || host || program || 'server';
}

/** Says once what was not used, and for which servers if there are several. */
export function remarksOn(servers: ConfiguredServer[]): string[] {
  const remarked = servers.filter((server) => server.type === 'stdio' || server.type === 'remote');
  const withNames = (kind: 'unused' | 'notes'): string[] =>
    [...new Set(remarked.flatMap((server) => server[kind] ?? []))].map((remark) => {
      const names = remarked.filter((server) => server[kind]?.includes(remark)).map(({ name }) => name);
      return remarked.length > 1 ? `${remark} (${names.join(', ')})` : remark;
    });
  const unused = withNames('unused');
  return [...(unused.length > 0 ? [`Not used: ${unused.join(', ')}.`] : []), ...withNames('notes')];
}
