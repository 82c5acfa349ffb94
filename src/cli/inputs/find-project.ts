import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PROJECT_FILE } from '../../core/formats/project/name';
import { UsageError } from '../../core/net/usage-error';
import type { ConnectOptions } from '../options';
import { withAncestors } from './files';
import type { ProjectFile } from './project-file';

export type ProjectOptions = Pick<ConnectOptions, 'config' | 'env'>;

/** The file that --config names or, without that, the nearest in the current folder or above. */
export function projectPath({ config }: ProjectOptions): string | undefined {
  if (config !== undefined) return basename(config).endsWith(PROJECT_FILE) ? config : undefined;
  return withAncestors(process.cwd())
    .map((folder) => join(folder, PROJECT_FILE))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

export async function findProject(options: ProjectOptions): Promise<ProjectFile | undefined> {
  const path = projectPath(options);
  if (path !== undefined) return (await import('./project-file')).ProjectFile.read(path, options.env);
  if (options.env === undefined) return undefined;
  throw new UsageError(
    `--env picks an environment of ${PROJECT_FILE}, but ${options.config === undefined ? 'there is none in this folder or above' : '--config names another file'}.`,
  );
}
