import { readFileSync } from 'node:fs';
import { decodeTextFile } from '../core/formats/text-file';
import { UsageError } from '../core/net/usage-error';
import { plainReason } from './plain-reason';

/** A dash stands for stdin. */
export function readTextFile(path: string): string {
  try {
    return decodeTextFile(readFileSync(path === '-' ? process.stdin.fd : path));
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${plainReason(error)}.`);
  }
}
