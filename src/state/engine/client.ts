import { wrap } from 'comlink';
import type { WorkerApi } from '../../browser/worker';
import { useView } from '../view';

const worker = new Worker(new URL('../../browser/worker.ts', import.meta.url), { type: 'module' });

worker.addEventListener('error', (event) => {
  useView.setState({
    failure: {
      title: 'Wirelens itself had an error',
      step: 'Running the engine',
      cause: event.message || 'Its worker script could not be loaded.',
      action: 'Reload the page.',
    },
  });
});

/** The engine, which runs in a worker so that no amount of traffic can freeze the page. */
export const { engine, workspace, files, companion, lendTabStorage } = wrap<WorkerApi>(worker);
