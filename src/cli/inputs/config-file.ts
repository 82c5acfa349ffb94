import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { readClientConfig, type ConfiguredServer } from '../../core/formats/config/read';
import { UsageError } from '../../core/net/usage-error';
import { whyUnstartable } from '../network/child';
import { readTextFile } from './files';

/** The servers of a client's config, with their folders and environments worked out. */
export function readConfigFile(path: string): ConfiguredServer[] {
  const text = readTextFile(path);
  const folder = dirname(resolve(path));
  const isEditors = /^\.(vscode|cursor)$/.test(basename(folder));
  const owner = isEditors ? dirname(folder) : folder;
  // A config in the home folder serves whichever project is open.
  const workspaceFolder = owner === homedir() ? process.cwd() : owner;
  try {
    const servers = readClientConfig(text, {
      env: process.env,
      workspaceFolder,
      userHome: homedir(),
      pathSeparator: sep,
    });
    return servers.map((server) => located(server, workspaceFolder, isEditors ? workspaceFolder : undefined));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${path}: ${error.message}`) : error;
  }
}

function located(
  server: ConfiguredServer,
  workspace: string,
  defaultFolder: string | undefined,
): ConfiguredServer {
  if (server.type !== 'stdio') return server;
  const unusable = (problem: string): ConfiguredServer => ({ name: server.name, type: 'unusable', problem });
  try {
    const fromFile = server.envFile ? parseEnv(readTextFile(resolve(workspace, server.envFile))) : {};
    const env = { ...(fromFile as Record<string, string>), ...server.env };
    const command = { ...server, env, cwd: server.cwd ? resolve(workspace, server.cwd) : defaultFolder };
    const problem = whyUnstartable(command);
    return problem ? unusable(`${problem}.`) : command;
  } catch (error) {
    if (error instanceof UsageError) return unusable(error.message);
    throw error;
  }
}
