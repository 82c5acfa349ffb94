import type { Engine } from '../../core/engine/engine';
import { connectOnce, nodeEngine } from '../client/connect';
import { EXIT } from '../exit';
import { namedTargets } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import { withSaving } from '../save/with-saving';
import { tell } from '../terminal';
import type { ServerWords } from './command-line';
import { type Item, loadItems } from './find-item';

/** Connects, waits for the whole catalog, and resolves to the exit status of `work`. */
export async function withItems(
  { names, command, options }: ServerWords,
  work: (items: Item[], engine: Engine, connection: string) => Promise<number>,
  save?: string,
): Promise<number> {
  const named = await namedTargets(names, command, options);
  const engine = nodeEngine(named.commands, dialerFor(options, named.targets));
  return withSaving(engine, save, (onSuccess) =>
    connectOnce(engine, named, async (connection, interrupted) => {
      const items = await loadItems(engine, connection, interrupted);
      if (!items) tell('Stopped before the server had listed everything.');
      const status = items ? await work(items, engine, connection) : EXIT.failed;
      if (status === EXIT.fine) onSuccess();
      return status;
    }),
  );
}
