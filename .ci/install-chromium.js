// Makes sure that the browser tests have a Chromium: Debian's package where it can, else Playwright's download.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium } from './find-chromium.js';

const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

if (!findChromium() && existsSync('/etc/debian_version')) {
  const apt = `${process.getuid() === 0 ? '' : 'sudo -n '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  if (run(`${apt} update`)) run(`${apt} install -y chromium-headless-shell`);
}
if (!findChromium()) run('npx playwright install chromium');
if (!findChromium()) {
  console.error('Could not install Chromium. Install it, or set WIRELENS_CHROMIUM to its executable.');
  process.exit(1);
}
