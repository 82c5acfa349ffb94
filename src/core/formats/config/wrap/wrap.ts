/** Puts a tap before each server of a client's config, or takes the taps out. */
import { MAX_TAP_NAME } from '../../../capture/connection-records';
import { asObject } from '../../../json/values';
import { UsageError } from '../../../net/usage-error';
import { type Client, CLIENTS } from '../clients';
import { isRemote } from '../entry';
import { writtenEntries } from '../read';
import { type Ports, type PortTarget, ServerAddress } from './addresses';
import { type Launcher, StdioCommand } from './commands';
import type { ConfigText, Edit } from './config-text';

export interface Wrapping {
  client: Client;
  launcher: Launcher;
  /** The folder through which a tap finds the companion, and whether a tap would look there unasked. */
  home: { folder: string; isUsual: boolean };
  ports: Ports;
  /** Without this, entries with a URL are left as they are. */
  portFor?: ((target: PortTarget & Names) => Promise<number>) | undefined;
}

/** What the page calls a tap's server and its client. */
export interface Names {
  name: string;
  caller?: string | undefined;
}

export interface Outcome {
  name: string;
  /** `moved` is for a tap whose paths were out of date, and `remote` for a URL that was not to be wrapped. */
  state: 'changed' | 'moved' | 'unchanged' | 'remote' | 'skipped';
  port?: number | undefined;
  /** Why it was skipped. */
  problem?: string | undefined;
}

export interface Rewritten {
  text: string;
  outcomes: Outcome[];
}

type Step = Omit<Outcome, 'name'> & { edits?: Edit[] };
type Server = StdioCommand | ServerAddress | undefined;

/** With one of these in its `env`, a tap would look for the companion in another folder. */
const HOME_VARIABLES = ['HOME', 'WIRELENS_HOME', 'XDG_STATE_HOME', 'LOCALAPPDATA'];

/** A name that `tap --name` accepts, with no dollar sign for the client to take for a variable. */
const tapNameOf = (key: string): string =>
  key
    .trim()
    .slice(0, MAX_TAP_NAME)
    .replace(/[$\p{Cc}\p{Cs}]/gu, '_') || 'server';

const unknownPort = (port: number): Step => ({
  state: 'skipped',
  problem: `Port ${port} looks like one from wrap --http, but this machine has no record of it. Take the URL from the config’s backup.`,
});

const serversIn = (config: ConfigText): [name: string, server: Server][] =>
  writtenEntries(config.root).map(({ name, path, entry: written }) => {
    const entry = asObject(written);
    if (isRemote(entry)) return [name, new ServerAddress(config, path, entry)];
    return [name, entry.command ? new StdioCommand(config, path, entry) : undefined];
  });

const rewritten = (config: ConfigText, steps: (Step & Outcome)[]): Rewritten => ({
  text: config.edited(steps.flatMap(({ edits = [] }) => edits)),
  outcomes: steps.map(({ name, state, port, problem }) => ({ name, state, port, problem })),
});

export async function wrapConfig(config: ConfigText, wrapping: Wrapping): Promise<Rewritten> {
  const { client } = wrapping;
  const steps: (Step & Outcome)[] = [];
  for (const [name, server] of serversIn(config)) {
    const names = { name: tapNameOf(name), caller: client === CLIENTS.generic ? undefined : client.name };
    try {
      if (!server) throw new UsageError('It has no "command" and no "url".');
      const step =
        server instanceof StdioCommand
          ? wrapCommand(server, names, wrapping)
          : await wrapAddress(server, names, wrapping);
      steps.push({ name, ...step });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      steps.push({ name, state: 'skipped', problem: error.message });
    }
  }
  return rewritten(config, steps);
}

function wrapCommand(
  command: StdioCommand,
  { name, caller }: Names,
  { client, launcher, home }: Wrapping,
): Step {
  if (command.isWrapped) {
    const edits = command.repoint(launcher);
    return { state: edits.length > 0 ? 'moved' : 'unchanged', edits };
  }
  if (command.hasTap) return { state: 'unchanged' };
  const needsHome = !home.isUsual || HOME_VARIABLES.some((variable) => variable in command.env);
  const options = [
    ...(/^[-~]/.test(name) ? [`--name=${name}`] : ['--name', name]),
    ...(caller ? ['--caller', caller] : []),
    ...(needsHome ? ['--home', home.folder] : []),
  ];
  return { state: 'changed', edits: command.wrap(launcher, options, client) };
}

async function wrapAddress(
  address: ServerAddress,
  names: Names,
  { ports, portFor }: Wrapping,
): Promise<Step> {
  const { port: given } = address;
  if (given !== undefined) return ports.has(given) ? { state: 'unchanged', port: given } : unknownPort(given);
  if (!portFor) return { state: 'remote' };
  const port = await portFor({ ...address.target, ...names });
  return { state: 'changed', port, edits: address.wrap(port) };
}

export function unwrapConfig(config: ConfigText, ports: Ports): Rewritten {
  function stepFor(server: Server): Step {
    if (server instanceof StdioCommand) {
      if (server.isWrapped) return { state: 'changed', edits: server.unwrap() };
      if (server.hasTap) return { state: 'skipped', problem: 'Its tap was not put there by wrap.' };
      return { state: 'unchanged' };
    }
    const port = server?.port;
    if (port === undefined) return { state: 'unchanged' };
    if (!ports.has(port)) return unknownPort(port);
    return { state: 'changed', port, edits: server!.unwrap(ports.get(port)!) };
  }
  return rewritten(
    config,
    serversIn(config).map(([name, server]) => ({ name, ...stepFor(server) })),
  );
}
