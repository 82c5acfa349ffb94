/** Prepares the servers of a config file as its own client would. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { mergeHeaders } from '../../core/capture/headers';
import {
  secretsOfAddress,
  secretsOfCommand,
  secretsOfHeader,
} from '../../core/capture/masking/known/given-secrets';
import type { Header } from '../../core/capture/records';
import { type ClientId, CLIENTS } from '../../core/formats/config/clients';
import { commandWords } from '../../core/formats/config/entry';
import { type ConfiguredServer, projectsWith, readServers, remarksOn } from '../../core/formats/config/read';
import { parseConfig } from '../../core/formats/config/syntax';
import { ConfigText } from '../../core/formats/config/wrap/config-text';
import { unwrapConfig } from '../../core/formats/config/wrap/wrap';
import type { JsonObject } from '../../core/json/values';
import { UsageError } from '../../core/net/usage-error';
import { type Command, whyUnstartable } from '../network/child';
import { maskStderr, tell } from '../terminal';
import { readPorts } from '../wrap/ports';
import {
  clientEnvironment,
  type Environment,
  inheritedBy,
  readEnvFile,
  withAppendedPath,
  withoutCredentials,
} from './config-environment';
import { type ConfigPlace, isTomlFile, placeOf, repositoryOf } from './config-place';
import { ConfigSecrets } from './config-secrets';
import { readTextFile } from './files';
import { runHeadersHelper } from './headers-helper';
import { withSplitCommand } from './server-command';

type Server<Type> = Extract<ConfiguredServer, { type: Type }>;

const INHERITED = {
  all: undefined,
  basic: 'inherits only basic variables such as PATH',
  public: 'inherits no variable that holds a credential',
};

export class ConfigFile {
  readonly #root: JsonObject;
  readonly #place: ConfigPlace;
  readonly #env: Environment;
  readonly #servers: ConfiguredServer[];
  readonly #secrets = new ConfigSecrets();

  private constructor(
    readonly path: string,
    root: JsonObject,
    place: ConfigPlace,
    settings: JsonObject[],
  ) {
    const { client, workspaceFolder, namedFolders } = place;
    this.#root = root;
    this.#place = place;
    this.#env = clientEnvironment(place, settings);
    this.#servers = readServers(root, client, {
      env: this.#env,
      workspaceFolder,
      namedFolders,
      userHome: homedir(),
      pathSeparator: sep,
      projects: [workspaceFolder, repositoryOf(workspaceFolder)],
      settings,
    });
    maskStderr((text) => this.#secrets.masked(text));
  }

  static async read(path: string, client?: ClientId): Promise<ConfigFile> {
    const text = readTextFile(path);
    try {
      const root = await withoutTaps(text, isTomlFile(path));
      const place = placeOf(path, root, client);
      return new ConfigFile(path, root, place, await settingsOf(place));
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${path}: ${error.message}`) : error;
    }
  }

  get names(): string[] {
    return this.#servers.map(({ name }) => name);
  }

  /** Says whose config it was taken for, and what follows from that. */
  get summary(): string {
    const { client } = this.#place;
    if (client === CLIENTS.generic)
      return `${this.path} was read as a generic config. To start its servers as one client does, add --client NAME.`;
    return `${this.path} was read as ${client.name} reads it. --client changes that.`;
  }

  remarksOn(servers: ConfiguredServer[]): string[] {
    return [this.summary, ...remarksOn(servers)];
  }

  noSuchServer(name: string): UsageError {
    const [folder] = projectsWith(this.#root, name);
    return new UsageError(
      folder
        ? `${this.path} has “${name}” only for the project in ${folder}. Run wirelens there.`
        : `${this.path} has no server “${name}”. It has ${this.names.join(', ')}.`,
    );
  }

  /** Prepares the servers with these names or, without any, all of them. */
  servers(names: string[]): Promise<ConfiguredServer[]> {
    const isNamed = names.length > 0;
    const wanted = this.#servers.filter(({ name }) => !isNamed || names.includes(name));
    return Promise.all(
      wanted.map(async (server): Promise<ConfiguredServer> => {
        try {
          if (server.type === 'stdio') return this.#withCommand(server);
          return server.type === 'remote' ? await this.#withHelpersHeaders(server, isNamed) : server;
        } catch (error) {
          if (!(error instanceof UsageError)) throw error;
          return { name: server.name, type: 'unusable', problem: this.#secrets.masked(error.message) };
        }
      }),
    );
  }

  #withCommand(server: Server<'stdio'>): Server<'stdio'> & Command {
    const { client, workspaceFolder, startFolder, baseFolder } = this.#place;
    const fromFile = server.envFile ? readEnvFile(resolve(workspaceFolder, server.envFile)) : {};
    const prepared = {
      ...server,
      cwd: server.cwd ? resolve(baseFolder, server.cwd) : startFolder,
      env: { ...fromFile, ...(client.appendsPath ? withAppendedPath(server.env) : server.env) },
      inherited: inheritedBy(server, this.#env, this.#place),
    };
    if (client.splitsCommand) Object.assign(prepared, withSplitCommand(prepared));
    // The command may be a whole command line by mistake, which the message would quote.
    const args = [...commandWords(server.command), ...server.args];
    this.#secrets.learn([
      ...secretsOfCommand({ ...prepared, args }, prepared.inherited),
      ...(server.secrets ?? []),
    ]);
    const circumstances = [...this.#unusualStart(prepared.cwd, server), ...(server.notes ?? [])].join(' ');
    const problem = whyUnstartable(prepared);
    if (problem) throw new UsageError(`${problem}. ${circumstances}`.trim());
    return { ...prepared, circumstances };
  }

  /** Says how a server's start differs from one in this terminal. */
  #unusualStart(folder: string, { cwd }: Server<'stdio'>): string[] {
    const { client } = this.#place;
    const differences = [
      !cwd && folder !== process.cwd() && `starts in ${folder}`,
      INHERITED[client.inherits],
    ].filter(Boolean);
    if (differences.length === 0) return [];
    return [
      `As in ${client.name}, it ${differences.join(' and ')}. To start it as your terminal would, add --client generic.`,
    ];
  }

  /** A helper fetches credentials, so it runs only for a server that the user has asked for by name. */
  async #withHelpersHeaders(server: Server<'remote'>, isNamed: boolean): Promise<Server<'remote'>> {
    const { name, url, headersHelper, secrets = [] } = server;
    this.#secrets.learn([...secretsOfAddress(url, server.headers), ...secrets]);
    if (!headersHelper) return server;
    if (!isNamed)
      throw new UsageError(
        `A command supplies its headers. To run that, name the server after --config ${this.path}.`,
      );
    const { client, isUsers, workspaceFolder } = this.#place;
    const isFromProject = client === CLIENTS['claude-code'] && !isUsers;
    const env = {
      ...(isFromProject ? withoutCredentials(this.#env) : this.#env),
      CLAUDE_CODE_MCP_SERVER_NAME: name,
      CLAUDE_CODE_MCP_SERVER_URL: url,
      ...(isFromProject && { CLAUDE_PLUGIN_ROOT: workspaceFolder }),
    };
    const run = async (): Promise<Header[]> => {
      const headers = await runHeadersHelper(headersHelper, workspaceFolder, env);
      this.#secrets.learn(headers.flatMap(secretsOfHeader));
      return headers;
    };
    const printed = await run();
    return {
      ...server,
      headers: mergeHeaders(server.headers, printed),
      secrets: [...secrets, ...printed.flatMap(secretsOfHeader)],
      helper: { printed, run },
    };
  }
}

/** Wirelens is the client here and records the traffic itself, so it goes round the taps that `wrap` put in. */
async function withoutTaps(text: string, isToml: boolean): Promise<JsonObject> {
  if (!/wirelens\.js|127\.0\.0\.1/.test(text)) return parseConfig(text, isToml);
  const unwrapped = unwrapConfig(await ConfigText.read(text, isToml), readPorts());
  return parseConfig(unwrapped.text, isToml);
}

/** The user did not name these files, so one that is broken stops nothing. */
async function settingsOf({ client, workspaceFolder }: ConfigPlace): Promise<JsonObject[]> {
  const paths = (client.settingsFiles ?? []).map((file) =>
    file.startsWith('~/') ? join(homedir(), file.slice(2)) : join(workspaceFolder, file),
  );
  const settings: JsonObject[] = [];
  for (const path of paths.filter(existsSync)) {
    try {
      settings.push(await parseConfig(readTextFile(path)));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      tell(`${path} was left out. ${error.message}`);
    }
  }
  return settings;
}
