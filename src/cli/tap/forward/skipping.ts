/** Spares a stream the work of cutting out frames that the rules will not read. */
import type { WirePiece } from '../wire-piece';
import type { Flow } from './flow';
import type { Outlet } from './outlet';

/** Whether a piece that no rule waits for need not even be decoded. */
export function maySkip(
  { dir, format, rules }: Flow,
  outlet: Outlet,
  { data, isUnfinished }: WirePiece,
): boolean {
  const isWhole = !isUnfinished && !outlet.isUnfinished && outlet.keptSize === 0;
  return !!format.maySkip && dir === 'in' && !outlet.isEncoding && isWhole && rules.ignores(data);
}

/** How many of the first bytes of some whole frames can pass as they are. */
export function skippedSize({ dir, format, rules }: Flow, frames: Buffer): number {
  if (format.framing !== 'lines') return dir === 'in' && rules.ignores(frames) ? frames.length : 0;
  const text = frames.toString();
  if (dir === 'in' && rules.ignores(text)) return frames.length;
  if (!rules.isPlain(dir, text)) return 0;
  let start = 0;
  let count = 0;
  for (; start < text.length; count++) {
    const end = text.indexOf('\n', start);
    if (!rules.skips(dir, 'line', text.slice(start, end))) break;
    start = end + 1;
  }
  if (start === text.length) return frames.length;
  // Bytes that are not UTF-8 have no length in the text, so the lines are counted off again.
  let size = 0;
  while (count-- > 0) size = frames.indexOf('\n', size) + 1;
  return size;
}
