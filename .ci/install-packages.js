// Installs the locked packages unless node_modules already holds them. Runs before any dependency exists.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);

function packagesIn(lockFile) {
  const file = new URL(lockFile, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const isCurrent = Object.entries(packagesIn('package-lock.json')).every(
  ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
);

// No dependency needs its install script, and our own would build everything a second time.
if (!isCurrent) execSync('npm ci --include=dev --ignore-scripts', { cwd: root, stdio: 'inherit' });
