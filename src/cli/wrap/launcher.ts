/** Paths to Node and to Wirelens that still work when a client starts a tap, weeks later and with no PATH. */
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { version } from '../../../package.json';
import type { Launcher } from '../../core/formats/config/wrap/commands';
import { homeFolder, makePrivateFolder } from '../home/folder';
import { isSameFile } from '../inputs/files';

/** The bundle keeps all of the command's files in dist/cli. */
const OWN_DIST = dirname(dirname(fileURLToPath(import.meta.url)));
/** The folders of npx, pnpm dlx, yarn dlx and bunx, and those that fnm and Yarn make for one shell. */
const SHORT_LIVED = /[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+|xfs-\w+|yarn--[^\\/]+|fnm_multishells)[\\/]/;

/** `install` must be called before the launcher is used. */
export function findLauncher(dist = OWN_DIST): Launcher & { install(): void } {
  const copy = SHORT_LIVED.test(dist) ? join(homeFolder(), 'copies', buildOf(dist)) : undefined;
  return {
    node: lastingNode(),
    script: join(copy ? join(copy, 'dist') : dist, 'cli', 'wirelens.js'),
    install() {
      if (copy && !existsSync(copy)) copyPackage(dist, copy);
    },
  };
}

/** Two installs from Git may share a version. main.js names the other files by their hashes. */
function buildOf(dist: string): string {
  const entry = readFileSync(join(dist, 'cli', 'main.js'));
  return `${version}-${createHash('sha256').update(entry).digest('hex').slice(0, 8)}`;
}

/** A link such as /opt/homebrew/bin/node outlasts an upgrade, unlike the versioned folder that it leads to. */
function lastingNode(): string {
  const found = which.sync('node', { all: true, nothrow: true }) ?? [];
  const lasts = (path: string): boolean =>
    isAbsolute(path) && !SHORT_LIVED.test(path) && !path.includes('node_modules');
  return found.find((path) => lasts(path) && isSameFile(path, process.execPath)) ?? process.execPath;
}

/** The package has no dependencies, so its own files are all that it needs. */
function copyPackage(dist: string, copy: string): void {
  makePrivateFolder(dirname(copy));
  const partial = mkdtempSync(`${copy}-`);
  try {
    // Another run may be replacing a code cache.
    cpSync(dist, join(partial, 'dist'), { recursive: true, filter: (path) => !path.endsWith('.cache') });
    renameSync(partial, copy);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
