import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** A container with no init process never collects its orphans, which then stay as zombies. */
export function isRunning(pid: number): boolean {
  if (!existsSync('/proc/self'))
    return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout.toString());
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
