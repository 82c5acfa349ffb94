import { withoutBom } from '../../framing/bytes';
import { asObject, asString, isObject, type JsonObject } from '../../json/values';
import { UsageError } from '../../net/usage-error';
import { readEntry, type ServerEntry, urlOf } from './entry';
import { withoutCodeFence, parseConfig } from './syntax';
import { type ConfigContext, variableExpander } from './variables';

export type ConfiguredServer = { name: string } & ServerEntry;

/** Reads the MCP config of Claude Desktop, Claude Code, Cursor or VS Code, or a fragment of one. */
export function readClientConfig(text: string, context: ConfigContext): ConfiguredServer[] {
  const root = asObject(parseConfig(withoutCodeFence(withoutBom(text))));
  const entries = listedEntries(root, context.workspaceFolder) ?? fragmentEntries(root);
  if (entries.length === 0) {
    throw new UsageError('The config has no servers. List them by name under "mcpServers" or "servers".');
  }
  const expand = variableExpander(context, root.inputs ?? asObject(root.mcp).inputs ?? root['mcp.inputs']);
  return entries.map(([name, entry]) => ({ name, ...readEntry(entry, expand) }));
}

type NamedEntry = [name: string, entry: unknown];

function listedEntries(root: JsonObject, workspaceFolder = ''): NamedEntry[] | undefined {
  const lists = [
    root.mcpServers,
    root.servers,
    asObject(root.mcp).servers,
    root['mcp.servers'],
    projectOf(root, workspaceFolder).mcpServers,
  ].filter(isObject);
  return lists.length > 0 ? [...new Map(lists.flatMap((list) => Object.entries(list)))] : undefined;
}

/** Claude Code's ~/.claude.json keeps servers for each folder too, and they win over the user's. */
function projectOf(root: JsonObject, folder: string): JsonObject {
  const projects = asObject(root.projects);
  return asObject(projects[folder] ?? projects[folder.replaceAll('\\', '/')]);
}

function fragmentEntries(root: JsonObject): NamedEntry[] {
  if (isEntry(root)) return [[nameFor(root), root]];
  // Every member must be an object, or the "repository" of a package.json would pass for a server.
  const values = Object.values(root);
  return values.every(isObject) && values.some(isEntry) ? Object.entries(root) : [];
}

const isEntry = (value: JsonObject): boolean => typeof (urlOf(value) ?? value.command) === 'string';

/** Names a lone entry after its host or its program. The rest of an address or a command line may hold a secret. */
function nameFor(entry: JsonObject): string {
  const host = /\/\/(?:[^/]*@)?([^/?#]+)/.exec(asString(urlOf(entry)) ?? '')?.[1];
  return asString(entry.name) || host || asString(entry.command)?.split(/[\\/]/).at(-1) || 'server';
}
