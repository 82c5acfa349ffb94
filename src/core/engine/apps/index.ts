import type { EngineContext } from '../context';
import type { AppInput, AppOffer, AppRun, AppUpdate } from './run';

/** Runs one MCP app at a time. The page has its frame, and the engine is its host. */
export interface AppApi {
  /** Reads the app of a tool call, which then waits for `start`. It may not reach `ownOrigins`. */
  loadApp(operation: string, ownOrigins: string[]): Promise<AppOffer>;
  tellApp(run: number, input: AppInput): void;
  /** Resolves once there is something new for the page. */
  nextAppUpdate(run: number): Promise<AppUpdate | undefined>;
}

export function appApi(context: EngineContext): AppApi {
  let current: AppRun | undefined;
  const runOf = (id: number): AppRun | undefined => (current?.offer.run === id ? current : undefined);
  return {
    async loadApp(operation, ownOrigins) {
      const run = await (await import('./load')).loadApp(context, operation, ownOrigins);
      current?.take({ type: 'ended', text: 'Another app took its place.' });
      return (current = run).offer;
    },
    tellApp: (run, input) => runOf(run)?.take(input),
    nextAppUpdate: async (run) => runOf(run)?.nextUpdate(),
  };
}
