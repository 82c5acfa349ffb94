/** The environment in which a client starts a server. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { PROJECT } from '../../core/formats/config/clients';
import type { StdioEntry } from '../../core/formats/config/entry';
import { asObject, type JsonObject } from '../../core/json/values';
import type { ConfigPlace } from './config-place';
import { readTextFile, withAncestors } from './files';

export type Environment = Record<string, string | undefined>;

const BASIC =
  process.platform === 'win32'
    ? `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE
      SYSTEMROOT TEMP TMP USERDOMAIN USERNAME USERPROFILE`.split(/\s+/)
    : ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER'];

const CREDENTIAL_NAME =
  /token|secret|passw|key|auth|cred|private|cert|^(database_url|db_uri|connection_string|slack_webhook_url)$/i;
/** A password in a URL, a PEM block, a JWT, or a well-known kind of token. */
const CREDENTIAL_VALUE =
  /:\/\/[^:/\s]+:[^@\s]+@|-----BEGIN |\b(?:eyJ|gh[pousr]_|github_pat_|AIzaSy|AKIA|[rs]k_(?:live|test)_|xox[abpr]-)[\w-]{10}/;

const filtered = (env: Environment, keeps: (name: string, value: string) => boolean): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name, value = '']) => keeps(name, value)));

export const withoutCredentials = (env: Environment): Environment =>
  filtered(
    env,
    // Git refuses to run if one of its numbered keys is missing.
    (name, value) =>
      !CREDENTIAL_VALUE.test(value) && (name.startsWith('GIT_CONFIG_') || !CREDENTIAL_NAME.test(name)),
  );

/** Node's own `parseEnv` loses the variable after a line of spaces or an indented comment. */
export const readEnvFile = (path: string): Record<string, string> => parseEnv(readTextFile(path));

/** The client's own variables: ours, and those that it loads from files. */
export function clientEnvironment(
  { client, workspaceFolder }: ConfigPlace,
  settings: JsonObject[],
): Environment {
  const file = [...withAncestors(workspaceFolder), homedir()]
    .flatMap((folder) => (client.envFiles ?? []).map((name) => join(folder, name)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const fromSettings = settings
    .flatMap(({ env }) => Object.entries(asObject(env)))
    .filter((pair): pair is [string, string] => typeof pair[1] === 'string');
  return { ...(file && readEnvFile(file)), ...process.env, ...Object.fromEntries(fromSettings) };
}

/** What a server gets besides its entry's `env`. */
export function inheritedBy(server: StdioEntry, own: Environment, place: ConfigPlace): Environment {
  const { inherits, alsoInherits = [], sets = {} } = place.client;
  const { passes = [], unsets = [] } = server;
  const listed = [...BASIC, ...alsoInherits];
  const usual = {
    all: own,
    public: withoutCredentials(own),
    // Windows ignores the case of a name, and writes Path.
    basic: filtered(own, (name) => listed.includes(name.toUpperCase())),
  }[inherits];
  const env = { ...usual, ...filtered(own, (name) => passes.includes(name)) };
  for (const [name, value] of Object.entries(sets))
    env[name] = value === PROJECT ? place.workspaceFolder : value;
  return filtered(env, (name) => !unsets.includes(name));
}

export const withAppendedPath = (env: Record<string, string>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      name.toUpperCase() === 'PATH' && process.env[name] ? process.env[name] + delimiter + value : value,
    ]),
  );
