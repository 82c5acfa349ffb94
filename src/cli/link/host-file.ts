/** How a user's taps find their host: the one process, a companion or a tap, whose page shows them all. */
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeTextFile } from '../../core/formats/input/text';
import { homeFolder } from '../home/folder';

/** Goes up when releases could not understand each other's calls or log entries. Each version has a host of its own. */
const LINK_VERSION = 3;

/** It outlives its host. Whether that still runs is found by connecting. */
export interface HostFile {
  /** A tap hosts only while there is no companion. */
  kind: 'companion' | 'tap';
  /** The path of its Unix socket or named pipe. */
  socket: string;
  /** The page's address, with its token. */
  page: string;
  /** Each end shows the other that it could read this file, since another user may take a name that has come free. */
  guestKey: string;
  hostKey: string;
  /** Passed from host to host, so that each honours the tickets of those before it. */
  ticketSecret: string;
}

const MEMBERS: (keyof HostFile)[] = ['kind', 'socket', 'page', 'guestKey', 'hostKey', 'ticketSecret'];

export const hostFilePath = (): string => join(homeFolder(), 'taps', `host-${LINK_VERSION}.json`);

/** A file that is missing or damaged names no host, and the next host replaces it. */
export function readHostFile(path: string): HostFile | undefined {
  try {
    const file = JSON.parse(decodeTextFile(readFileSync(path))) as HostFile;
    return MEMBERS.every((name) => typeof file[name] === 'string' && file[name] !== '') &&
      URL.canParse(file.page)
      ? file
      : undefined;
  } catch {
    return undefined;
  }
}

/** Only while holding the file's lock. */
export function writeHostFile(path: string, file: HostFile): void {
  writeFileSync(`${path}.new`, JSON.stringify(file), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function hostFilesOfOtherReleases(path: string): string[] {
  try {
    const paths = readdirSync(dirname(path)).map((name) => join(dirname(path), name));
    return paths.filter((other) => other !== path && /host-\d+\.json$/.test(other));
  } catch {
    return [];
  }
}
