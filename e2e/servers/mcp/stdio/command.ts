import { bundleOf } from '../../child/bundle';
import type { Revision } from '../revision';

export interface StdioCommand {
  command: string;
  args: string[];
}

interface StdioMcpOptions {
  /** The only revision it speaks. 2025-11-25 by default. */
  version?: Revision;
  /** Writes the lines of noise.ts around its frames. */
  noise?: boolean;
  /** Ignores SIGTERM and the end of stdin, and has a child that does the same. */
  stubborn?: boolean;
}

/** How to run main.ts from any directory. Tools: add, slow, confirm, pid, exit, env, stopped. */
export function stdioMcp({ version = '2025-11-25', noise, stubborn }: StdioMcpOptions = {}): StdioCommand {
  const flags = [...(noise ? ['--noise'] : []), ...(stubborn ? ['--stubborn'] : [])];
  return { command: process.execPath, args: [bundleOf('stdio'), version, ...flags] };
}
