/** Reads one server of a config. Every client's spelling is accepted in every file, since READMEs mix them. */
import type { SignInPreset } from '../../auth/oauth/options';
import { mergeHeaders } from '../../capture/headers';
import type { GivenSecret } from '../../capture/masking/known/given-secrets';
import type { Header } from '../../capture/records';
import { asObject, asString, isObject, type JsonObject } from '../../json/values';
import type { HeadersHelper } from '../../net/credentials/helper';
import { UsageError } from '../../net/usage-error';
import { requireHeader } from '../headers';
import { Members, requireScalar } from './members';
import { isPastHost, noValue, placeholdersIn } from './placeholders';
import { signInPresetOf } from './sign-in';
import type { Variables } from './variables';

export interface StdioEntry {
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Variables to pass on although the client would not, and variables not to pass on. */
  passes?: string[] | undefined;
  unsets?: string[] | undefined;
  cwd?: string | undefined;
  envFile?: string | undefined;
}

export interface RemoteEntry {
  type: 'remote';
  url: string;
  headers: Header[];
  transport?: 'http+sse' | undefined;
  /** A shell command that prints further headers as JSON. */
  headersHelper?: string | undefined;
  /** Only the command adds this, once it has run that. */
  helper?: HeadersHelper;
  oauth?: SignInPreset | undefined;
}

export interface Remarks {
  /** The members that Wirelens does not act on. */
  unused?: string[] | undefined;
  notes?: string[] | undefined;
  secrets?: GivenSecret[] | undefined;
}

export type ServerEntry =
  | ((StdioEntry | RemoteEntry) & Remarks)
  /** `problem` is a sentence for the user, without the server's name. */
  | { type: 'unusable'; problem: string }
  | { type: 'disabled' };

/** `httpUrl` is Gemini CLI's, and wins there. `serverUrl` is Windsurf's. */
export const URL_KEYS = ['httpUrl', 'url', 'serverUrl'];

export const urlOf = (entry: JsonObject): unknown => URL_KEYS.map((key) => entry[key]).find(Boolean);

/** An entry with both an address and a command is a stdio server, unless its type says otherwise. */
export function isRemote(entry: JsonObject): boolean {
  const type = asString(entry.type || entry.transport) ?? '';
  return !!urlOf(entry) && !(entry.command && /^(stdio)?$/i.test(type));
}

export function readEntry(entry: unknown, variables: Variables): ServerEntry {
  try {
    if (!isObject(entry)) throw new UsageError('The entry must be an object with a "command" or a "url".');
    if (entry.disabled === true || entry.enabled === false) return { type: 'disabled' };
    return new EntryReader(entry, variables).read();
  } catch (error) {
    if (error instanceof UsageError) return { type: 'unusable', problem: error.message };
    throw error;
  }
}

/** Splits a `command` that holds its arguments too. A backslash stays, since it may be part of a Windows path. */
export const commandWords = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

class EntryReader {
  readonly #members: Members;
  readonly #variables: Variables;

  constructor(entry: JsonObject, variables: Variables) {
    this.#members = new Members(entry);
    this.#variables = variables;
  }

  read(): ServerEntry {
    const members = this.#members;
    const { values } = members;
    members.skip('disabled', 'enabled', 'name', 'description', 'source', 'gallery', 'version');
    const type = asString(members.take('type', 'transport')[1])?.toLowerCase() ?? '';
    if (!isRemote(values) && !values.command) {
      throw new UsageError(
        values.settings || values.source === 'extension'
          ? 'An extension supplies its command, which the config does not hold. Add a "command".'
          : 'The entry needs a "command" or a "url".',
      );
    }
    return {
      ...(isRemote(values) ? this.#remote(type) : this.#stdio()),
      unused: unlessEmpty(members.unused()),
      notes: unlessEmpty([...this.#variables.notes]),
      secrets: unlessEmpty(this.#variables.secrets),
    };
  }

  #stdio(): StdioEntry {
    const members = this.#members;
    const variables = this.#variables;
    const { client, context } = variables;
    // Older versions of Zed keep the program, its arguments and its variables inside "command".
    const launch = members.inside('command') ?? members;
    const command = launch.text('command', 'path');
    if (command === undefined) throw new UsageError('"command" needs a "path".');
    const [cwd, envFile] = [members.text('cwd'), members.text('envFile')];
    const given = asObject(launch.values.env);
    // mcp-remote and `sh -c` expand their own arguments, from the environment that the entry gives them.
    const isKept = (name: string): boolean => !!envFile || Object.hasOwn(given, name);
    const fromHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => context.userHome ?? '~');
    const args = launch
      .list('args', '["-y", "my-server"]')
      .map((arg, i) => variables.expand(requireScalar(arg, `Item ${i + 1} of "args"`), { isKept }));
    const passes = members.list('env_vars', '["API_KEY"]').map((item) => asObject(item).name ?? item);
    return {
      type: 'stdio',
      command: fromHome(variables.expand(command)),
      args: client.expandsHome ? args.map(fromHome) : args,
      env: Object.fromEntries(
        launch.pairs('env').map(([name, value]) => [name, variables.expand(value, { isPair: true })]),
      ),
      passes: unlessEmpty(passes.map((name) => requireScalar(name, 'Each item of "env_vars"'))),
      unsets: unlessEmpty(Object.keys(given).filter((name) => given[name] === null)),
      cwd: cwd && fromHome(variables.expand(cwd)),
      envFile: envFile && fromHome(variables.expand(envFile)),
    };
  }

  #remote(type: string): RemoteEntry {
    const members = this.#members;
    const url = this.#forServer(members.text(...URL_KEYS)!, false).trim();
    const headers = [members, members.inside('requestInit')]
      .flatMap((holder) => holder?.pairs('headers', 'http_headers') ?? [])
      .map(([name, value]) => requireHeader(name, this.#forServer(value)));
    const oauth = signInPresetOf(members, (text) => this.#forServer(text));
    if (oauth?.clientSecret) this.#variables.secrets.push([oauth.clientSecret, 'client_secret']);
    return {
      type: 'remote',
      url,
      headers: mergeHeaders(headers, this.#headersFromEnvironment()),
      transport: type === 'sse' && !members.values.httpUrl ? 'http+sse' : undefined,
      headersHelper: members.text('headersHelper', 'http_headers_helper'),
      oauth,
    };
  }

  /** What looks like a placeholder may be meant as it stands, so it is sent, as the client would send it. */
  #forServer(written: string, isPair = true): string {
    const { client, context, notes } = this.#variables;
    const text = written.replace(/\$\{(?:env:)?(\w+)(?::-[^{}]*)?\}/g, (reference, name: string) => {
      if (!client.neverSends?.includes(name)) return reference;
      notes.add(`${name} reads as empty, since ${client.name} sends it to no server.`);
      return '';
    });
    const expanded = this.#variables.expand(text, { isSent: true, isPair });
    const left = placeholdersIn(expanded).find((found) => written.includes(found) && !found.startsWith('${'));
    if (!left || context.keepsMissing) return expanded;
    if (!isPair && !isPastHost(expanded.slice(0, expanded.indexOf(left))))
      throw new UsageError(noValue(left));
    notes.add(`${left} looks like a placeholder, and is sent as it is written.`);
    return expanded;
  }

  /** Codex names the variables that hold a token and headers. It needs the token, but leaves out an unset header. */
  #headersFromEnvironment(): Header[] {
    const variables = this.#variables;
    const required = (name: string): string => variables.get(name) || variables.missing(`\${${name}}`, name);
    const headers = this.#members.pairs('env_http_headers').flatMap(([header, name]) => {
      if (variables.context.keepsMissing || variables.get(name)?.trim())
        return [requireHeader(header, required(name))];
      variables.notes.add(`The header ${header} is left out, since ${name} is not set.`);
      return [];
    });
    const name = this.#members.text('bearer_token_env_var');
    return name
      ? mergeHeaders(headers, [requireHeader('Authorization', `Bearer ${required(name)}`)])
      : headers;
  }
}
