/** Keeps “Ask me before destructive tools” in the home folder, so that only the user turns it off. */
import { existsSync, readFileSync, rmSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeTextFile } from '../../core/formats/input/text';
import type { GateSwitch } from '../../core/intercept/hub';
import { UsageError } from '../../core/net/usage-error';
import { plainReason } from '../errors';
import { homeFolder, makePrivateFolder } from '../home/folder';

const VERSION = 1;
const POLL_MS = 250;

export class GateFile implements GateSwitch {
  readonly path = join(homeFolder(), 'gate.json');

  /** A file that is damaged, half written or of a later release counts as on. */
  isOn(): boolean {
    try {
      const { version, holdsDestructiveTools } = JSON.parse(decodeTextFile(readFileSync(this.path)));
      return version !== VERSION || holdsDestructiveTools !== false;
    } catch {
      return existsSync(this.path);
    }
  }

  set(isOn: boolean): void {
    try {
      if (!isOn) return rmSync(this.path, { force: true });
      makePrivateFolder(dirname(this.path));
      writeFileSync(this.path, `${JSON.stringify({ version: VERSION, holdsDestructiveTools: true })}\n`);
    } catch (error) {
      throw new UsageError(
        `The switch could not be turned ${isOn ? 'on' : 'off'}, since ${this.path} cannot be changed: ${plainReason(error)}.`,
      );
    }
  }

  /** Another companion may change it, or the user by hand. Returns the function that stops the watching. */
  watch(onChange: () => void): () => void {
    watchFile(this.path, { interval: POLL_MS, persistent: false }, onChange);
    return () => unwatchFile(this.path, onChange);
  }
}
