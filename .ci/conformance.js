// Installs the official conformance suite and runs it. It needs Node 22, which comes from conda-forge where ours is older.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const cwd = new URL('..', import.meta.url);

function newerNodeFolder() {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'wirelens', 'node-22');
  const isThere = () => existsSync(join(prefix, 'bin', 'node'));
  const create = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'nodejs=22',
  ];
  if (!isThere()) spawnSync('micromamba', create, { stdio: 'inherit' });
  if (isThere()) return join(prefix, 'bin');
  console.error('The conformance suite needs Node 22. Use that, or install micromamba to have it fetched.');
  process.exit(2);
}

const nodeFolder = parseInt(process.versions.node) >= 22 ? dirname(process.execPath) : newerNodeFolder();
const env = { ...process.env, PATH: `${nodeFolder}${delimiter}${process.env.PATH}` };

function run(command, args, shell = false) {
  const { status } = spawnSync(command, args, { cwd, env, shell, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

run('npm ci --prefix e2e/conformance --include=dev --ignore-scripts --no-audit --no-fund', [], true);
run(join(nodeFolder, 'node'), ['--import', 'tsx', 'e2e/conformance/run.ts', ...process.argv.slice(2)]);
