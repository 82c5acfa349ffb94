/** `wrap` and `unwrap`: reads a config, prints or writes the result, and says what happened to each server. */
import { fstatSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { type ClientId, CLIENTS } from '../../core/formats/config/clients';
import { ConfigText } from '../../core/formats/config/wrap/config-text';
import { type Outcome, type Rewritten, unwrapConfig, wrapConfig } from '../../core/formats/config/wrap/wrap';
import { decodeTextFile } from '../../core/formats/input/text';
import { PROJECT_FILE } from '../../core/formats/project/name';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { EXIT } from '../exit';
import { homeFolder } from '../home/folder';
import { isTomlFile, placeOf } from '../inputs/config-place';
import { readWholeFile } from '../inputs/files';
import { encodedLike, updateTextFile } from '../save/update-text';
import { print, tell } from '../terminal';
import { backUp } from './backup';
import { findLauncher } from './launcher';
import { changePorts, claimPort, readPorts, recordUse, type WrappedPorts } from './ports';
import { previewOf, withoutSecrets } from './preview';

export interface WrapOptions {
  write?: boolean;
  showSecrets?: boolean;
  http?: boolean;
  client?: ClientId;
}

type Result = Rewritten & { config: ConfigText; isChanged: boolean };

const WINDOWS_APP_IN_WSL = /^\/mnt\/[a-z]\/Users\/[^/]+\/AppData\//i;

export async function wrapFile(path: string, options: WrapOptions): Promise<number> {
  const { write, http, client: chosen } = options;
  if (basename(path) === PROJECT_FILE)
    throw new UsageError(
      `${PROJECT_FILE} is Wirelens’s own file. Name the config of the client that you want to watch.`,
    );
  if (WINDOWS_APP_IN_WSL.test(resolve(path)))
    throw new UsageError(
      'A Windows app cannot start a tap that is installed in WSL. Run wirelens wrap in Windows.',
    );
  const launcher = findLauncher();
  const home = { folder: homeFolder(), isUsual: homeFolder() === homeFolder({}) };
  // What goes to a file or a pipe has to work, but a look at the terminal changes nothing.
  const isForUse = write || printsWhole(options);
  let backup: string | undefined;

  async function wrap(config: ConfigText): Promise<Rewritten> {
    const { client } = placeOf(path, config.root, chosen);
    async function withPorts(ports: WrappedPorts): Promise<Rewritten> {
      const portFor = http ? claimPort.bind(undefined, ports) : undefined;
      const wrapped = await wrapConfig(config, { client, launcher, home, ports, portFor });
      recordUse(
        ports,
        identityOf(path),
        wrapped.outcomes.map(({ port }) => port),
      );
      return wrapped;
    }
    if (isForUse) launcher.install();
    return http && isForUse ? changePorts(withPorts) : withPorts(readPorts());
  }
  const result = await rewrite(path, options, wrap, async (bytes) => (backup = await backUp(path, bytes)));

  const { outcomes, isChanged } = result;
  const { client, isUsers } = placeOf(path, result.config.root, chosen);
  const restart = `Restart ${client === CLIENTS.generic ? 'the client' : client.name}`;
  const isShared = !isUsers && client.projectFiles.length > 0;
  const onPorts = outcomes.flatMap(({ name, port }) => (port ? `${name} (port ${port})` : []));
  tellAll([
    listOf(outcomes, 'changed', write ? 'Wrapped' : 'To be wrapped'),
    listOf(outcomes, 'moved', 'Pointed at this copy of Node and Wirelens'),
    listOf(outcomes, 'unchanged', 'Already wrapped'),
    listOf(outcomes, 'remote', 'Left alone, since a URL is wrapped only with --http'),
    ...problemsOf(outcomes),
    onPorts.length > 0 && `These work only while wirelens is running: ${onPorts.join(', ')}.`,
    isChanged && isShared && 'The taps work only on this machine, so unwrap the file before you commit it.',
    backup !== undefined && `The old file is kept as ${backup}`,
    isChanged && write && `${restart}, and run wirelens to see its traffic. wirelens unwrap undoes this.`,
    lastLine(path, isChanged, write),
  ]);
  return outcomes.every(({ state }) => state === 'skipped') ? EXIT.unusable : EXIT.fine;
}

export async function unwrapFile(path: string, options: WrapOptions): Promise<number> {
  const { write } = options;
  const { outcomes, isChanged } = await rewrite(path, options, (config) => unwrapConfig(config, readPorts()));
  if (write && readPorts().size > 0)
    await changePorts(async (ports) => recordUse(ports, identityOf(path), []));
  tellAll([
    listOf(outcomes, 'changed', write ? 'Unwrapped' : 'To be unwrapped'),
    ...problemsOf(outcomes),
    isChanged && write && 'Restart the client, so that it reaches its servers directly.',
    lastLine(path, isChanged, write),
  ]);
  return EXIT.fine;
}

async function rewrite(
  path: string,
  options: WrapOptions,
  change: (config: ConfigText) => Rewritten | Promise<Rewritten>,
  beforeWriting?: (bytes: Buffer) => Promise<unknown>,
): Promise<Result> {
  const { write } = options;
  if (write && path === '-') throw new UsageError('--write needs a file, not stdin.');
  const [bytes, text] = readWholeFile(path, (read) => [read, decodeTextFile(read)] as const);
  async function resultFor(current: string): Promise<Result> {
    const config = await ConfigText.read(current, isTomlFile(path));
    const rewritten = await change(config);
    return { ...rewritten, config, isChanged: rewritten.text !== current };
  }
  try {
    let result = await resultFor(text);
    if (!write && printsWhole(options)) printWhole(result, bytes, options);
    else if (!write && result.isChanged) print(previewOf(result.config, result.text));
    else if (result.isChanged)
      await updateTextFile(path, async (current, currentBytes) => {
        // A running client saves its config too.
        if (current !== result.config.text) result = await resultFor(current);
        await beforeWriting?.(currentBytes);
        return result.text;
      });
    return result;
  } catch (error) {
    if (error instanceof UsageError) throw new UsageError(`${path}: ${error.message}`);
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new UsageError(
      `${homeFolder()} cannot be written: ${plainReason(error)}. Set WIRELENS_HOME to another folder.`,
    );
  }
}

const printsWhole = ({ showSecrets }: WrapOptions): boolean => showSecrets || !process.stdout.isTTY;

/** It is not escaped, so that it still works as a config. */
function printWhole({ config, text }: Result, old: Buffer, { showSecrets }: WrapOptions): void {
  const masked = withoutSecrets(config, text);
  const isShown = showSecrets || goesToOwnFile();
  process.stdout.write(encodedLike(old, isShown ? text : masked));
  if (masked === text) return;
  tell(
    isShown
      ? 'The output holds the config’s secrets, so keep it as private as the config.'
      : 'Secrets are masked in this output, so it will not work as a config. For one that does, add --show-secrets.',
  );
}

/** As with `> new.json`. A pipe, or a file that gets stderr too, may be the log of a CI job or of a coding agent. */
function goesToOwnFile(): boolean {
  const [out, error] = [fstatSync(process.stdout.fd), fstatSync(process.stderr.fd)];
  return out.isFile() && (out.dev !== error.dev || out.ino !== error.ino);
}

const identityOf = (path: string): string => (path === '-' ? path : realpathSync(path));

function listOf(outcomes: Outcome[], wanted: Outcome['state'], label: string): string | false {
  const names = outcomes.filter(({ state }) => state === wanted).map(({ name }) => name);
  return names.length > 0 && `${label}: ${names.join(', ')}.`;
}

const problemsOf = (outcomes: Outcome[]): string[] =>
  outcomes.flatMap(({ name, problem }) => (problem ? `Skipped “${name}”. ${problem}` : []));

const lastLine = (path: string, isChanged: boolean, write = false): string | false =>
  isChanged
    ? !write && `${path} was not changed. To change it, add --write.`
    : `Nothing to change in ${path}.`;

function tellAll(lines: (string | false | undefined)[]): void {
  for (const line of lines) if (line) tell(line);
}
