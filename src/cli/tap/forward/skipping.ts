/** Spares a stream the work of cutting out frames that the rules will not read. */
import type { WirePiece } from '../wire-piece';
import type { Flow } from './flow';
import type { Outlet } from './outlet';

/** All that is sought in a skipped frame is ASCII, and for other text Latin-1 takes a fraction of UTF-8's time. */
const searchable = (bytes: Buffer): string => bytes.toString('latin1');

/** Whether a piece that no rule waits for need not even be decoded. */
export function maySkip(
  { dir, format, rules }: Flow,
  outlet: Outlet,
  { data, isUnfinished }: WirePiece,
): boolean {
  const isWhole = !isUnfinished && !outlet.isUnfinished && outlet.keptSize === 0;
  return !!format.maySkip && dir === 'in' && !outlet.isEncoding && isWhole && rules.ignores(searchable(data));
}

/** How many of the first bytes of some whole frames can pass as they are. */
export function skippedSize({ dir, format, rules }: Flow, frames: Buffer): number {
  const isLines = format.framing === 'lines';
  if (dir === 'out' && !isLines) return 0;
  // A request that is skipped is kept, and may be read after all.
  const text = dir === 'in' ? searchable(frames) : frames.toString();
  if (dir === 'in' && rules.ignores(text)) return frames.length;
  if (!isLines) return 0;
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
