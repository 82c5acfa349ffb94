/** Works out from a config's path and shape whose it is, and which project it applies to. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { type Client, type ClientId, CLIENTS } from '../../core/formats/config/clients';
import { clientsByShape } from '../../core/formats/config/read';
import { asArray, asObject, asString, type JsonObject } from '../../core/json/values';
import { isSameFile, withAncestors } from './files';

export interface ConfigPlace {
  client: Client;
  /** Whether the file applies to every project. */
  isUsers: boolean;
  workspaceFolder: string;
  namedFolders: Map<string, string>;
  /** Where a server without a `cwd` starts. */
  startFolder: string;
  /** What a relative `cwd` starts from. */
  baseFolder: string;
}

/** Where the system starts a desktop app. */
const SYSTEM_FOLDER =
  process.platform === 'win32' ? join(process.env.SystemRoot ?? 'C:\\Windows', 'System32') : '/';

export const isTomlFile = (path: string): boolean => /\.toml$/i.test(path);

const hasProjects = ({ projectFiles }: Client): boolean => projectFiles.length > 0;

/** If a path ends as one of the patterns does, gives the folder before that end. */
function folderBefore(path: string, patterns: string[]): string | undefined {
  for (const pattern of patterns) {
    const source = pattern.replaceAll('.', '\\.').replaceAll('*', '[^/]*');
    const match = new RegExp(`(?<=/)${source}$`, 'i').exec(path.replaceAll(sep, '/'));
    if (match) return resolve(path.slice(0, match.index));
  }
  return undefined;
}

/** Several clients have a settings.json, and most have "mcpServers", so neither the name nor the shape is enough. */
function clientOf(path: string, root: JsonObject): Client {
  const [byProjectFile, byUserFile] = (['projectFiles', 'userFiles'] as const).map((files) =>
    Object.values(CLIENTS).filter((client) => folderBefore(path, client[files])),
  );
  const byShape = clientsByShape(root);
  return (
    byProjectFile![0] ??
    byUserFile!.find((client) => byShape.includes(client)) ??
    (byShape.length === 1 ? byShape[0]! : CLIENTS.generic)
  );
}

export function placeOf(file: string, root: JsonObject, chosen: ClientId | undefined): ConfigPlace {
  const path = resolve(file);
  const detected = clientOf(path, root);
  const client = chosen ? CLIENTS[chosen] : detected;
  const project = folderBefore(path, detected.projectFiles);
  const namedFolders = foldersOf(root, dirname(path));
  const [owner = project ?? dirname(path)] = namedFolders.values();
  const isUsers =
    (isSameFile(owner, homedir()) && namedFolders.size === 0) ||
    (project === undefined && hasProjects(detected) && folderBefore(path, detected.userFiles) !== undefined);
  // The user's own file applies to every project, so the current folder stands for the one that is open.
  const workspaceFolder = isUsers ? process.cwd() : owner;
  const userFolder = { current: process.cwd(), home: homedir(), system: SYSTEM_FOLDER }[client.userFolder];
  const startFolder = isUsers || !hasProjects(client) ? userFolder : owner;
  const baseFolder = hasProjects(client) ? startFolder : workspaceFolder;
  return { client, isUsers, workspaceFolder, namedFolders, startFolder, baseFolder };
}

/** The folders of a VS Code workspace file. */
const foldersOf = (root: JsonObject, base: string): Map<string, string> =>
  new Map(
    asArray(root.folders).flatMap((folder) => {
      const { name, path } = asObject(folder);
      if (typeof path !== 'string') return [];
      const full = resolve(base, path);
      return [[asString(name) ?? basename(full), full]];
    }),
  );

export const repositoryOf = (folder: string): string =>
  withAncestors(folder).find((candidate) => existsSync(join(candidate, '.git'))) ?? folder;
