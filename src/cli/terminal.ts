import { inert } from '../core/model/inert';

/** A pipe may end at a terminal too. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

/** Diagnostics and progress, on stderr. Further lines are indented, so that a server's cannot pass for ours. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text).replace(/\n(?! {2})/g, '\n  ')}\n`);
}
