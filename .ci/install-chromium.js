// Makes sure that there is a Chromium: Debian's package where it can, else Playwright's download.
// With --full, the headless shell will not do.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium } from './find-chromium.js';

const full = process.argv.includes('--full');
const isMissing = () => !findChromium({ full });
const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

if (isMissing() && existsSync('/etc/debian_version')) {
  const apt = `${process.getuid() === 0 ? '' : 'sudo -n '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  if (run(`${apt} update`)) run(`${apt} install -y ${full ? 'chromium' : 'chromium-headless-shell'}`);
}
if (isMissing()) run('npx playwright install chromium');
if (isMissing()) {
  console.error('Could not install Chromium. Install it, or set WIRELENS_CHROMIUM to its executable.');
  process.exit(1);
}
