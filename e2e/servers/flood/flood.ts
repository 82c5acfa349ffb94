import { bundleOf } from '../child/bundle';
import { startChildServer } from '../child/child-server';
import type { PortOption } from '../http/listen';
import type { FloodStats } from './tools';

interface FloodOptions extends PortOption {
  /** How many tools to list: `flood`, `big`, then fillers. */
  tools?: number;
  /** One of `EVENTS` or, for an agent that sends its words as status messages, `status`. */
  events?: string;
}

interface FloodServer {
  url: string;
  stats(): Promise<FloodStats>;
  close(): Promise<void>;
}

/** The load server of main.ts, in its own process so that it never competes with the test's event loop. */
export async function startFlood({
  tools = 2,
  events = 'logs',
  port = 0,
}: FloodOptions = {}): Promise<FloodServer> {
  const child = await startChildServer(bundleOf('flood'), [
    `${port}`,
    `--tools=${tools}`,
    `--events=${events}`,
  ]);
  return {
    ...child,
    url: `${child.url}/mcp`,
    async stats() {
      const response = await fetch(`${child.url}/stats`);
      return (await response.json()) as FloodStats;
    },
  };
}
