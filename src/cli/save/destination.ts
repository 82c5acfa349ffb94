import {
  accessSync,
  constants,
  createReadStream,
  fstatSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { ExportFormat } from '../../core/engine/files/export';
import { FORMAT, VERSION } from '../../core/formats/capture-file/versions';
import { openFile, type OpenFile } from '../../core/formats/input/open-file';
import { Json } from '../../core/json/json';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { lock } from './lock';
import { removeLeftovers, requireReplaceable } from './replace';

/** The file that `--save` names. */
export interface Destination {
  /** As the user wrote it. */
  name: string;
  /** With symbolic links resolved, so that replacing the file leaves a link in place. */
  path: string;
  format: ExportFormat;
  gzip: boolean;
  /** The processes that are still saving the runs before this one. */
  follows: number[];
}

const WRITE_BITS = 0o222;

const KINDS: Record<ExportFormat, string> = {
  wirelens: 'a Wirelens capture',
  har: 'a HAR that Wirelens wrote',
  otlp: 'an OTLP file that Wirelens wrote',
};

export const cannotWrite = (name: string, error: unknown): UsageError =>
  new UsageError(`${name} cannot be written: ${plainReason(error)}.`, { cause: error });

/** Locks the file until this process ends, or refuses it. Do this before anything is sent. */
export async function claimDestination(
  name: string,
  { ifForeign = 'Name another file, or delete this one', mayFollow = false } = {},
): Promise<Destination> {
  const format = /\.har(\.gz)?$/i.test(name)
    ? 'har'
    : /\.otlp(\.json)?(\.gz)?$/i.test(name)
      ? 'otlp'
      : 'wirelens';
  try {
    const stats = statSync(name, { throwIfNoEntry: false });
    if (stats ? !stats.isFile() : /(^|[\\/])$/.test(name)) throw new Error('it is not a file');
    // The superuser may write anything, but did not mean to.
    if (stats && (stats.mode & WRITE_BITS) === 0) throw new Error('it is read-only');
    if (stats && isOutput(stats)) throw new Error('this command’s output goes there too');
    const path = followed(name);
    if (stats) accessSync(path, constants.W_OK);
    if (stats?.size) await requireKind(path, format, ifForeign);
    const follows = await lock(path, { mayFollow });
    // Those may be replacing the file this moment, and have made the same checks.
    if (follows.length === 0) {
      removeLeftovers(path);
      if (stats) await requireReplaceable(path, stats);
    }
    return { name, path, format, gzip: /\.gz$/i.test(name), follows };
  } catch (error) {
    throw cannotWrite(name, error);
  }
}

/** `today.har.gz` and 2 give `today.2.har.gz`, which is of the same format. */
export const numbered = (name: string, number: number): string =>
  name.replace(/(\.(wirelens|har|otlp(\.json)?))?(\.gz)?$/i, (ending) => `.${number}${ending}`);

const isOutput = ({ dev, ino }: Stats): boolean =>
  [process.stdout, process.stderr]
    .map(({ fd }) => fstatSync(fd))
    .some((own) => own.dev === dev && own.ino === ino);

/** Unlike `realpath`, it also follows a link to a file that is not there yet. */
function followed(name: string): string {
  const folder = realpathSync.native(dirname(name));
  const path = join(folder, basename(name));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followed(resolve(folder, readlinkSync(path))) : path;
}

async function requireKind(path: string, format: ExportFormat, advice: string): Promise<void> {
  const file = await openFile(createReadStream(path));
  await file.close();
  if (formatOf(file) !== format) throw new Error(`it holds something other than ${KINDS[format]}. ${advice}`);
  if (Number(file.members.version) > VERSION) throw new Error('a newer Wirelens wrote it');
}

function formatOf({ members }: OpenFile): ExportFormat | undefined {
  const json = Json.of(members, '');
  const service = json.get('resourceSpans').items[0]?.get('resource').get('attributes').items[0];
  if (members.format === FORMAT) return 'wirelens';
  if (json.get('log').get('creator').get('name').string === 'Wirelens') return 'har';
  return service?.get('value').get('stringValue').string === 'wirelens' ? 'otlp' : undefined;
}
