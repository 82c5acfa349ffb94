import { transfer, wrap } from 'comlink';
import { Prescanner, type PrescanThread } from '../core/workspace/prescan';
import { clock } from './clock';

const worker = new Worker(new URL('./prescan.worker.ts', import.meta.url), { type: 'module' });
// Its failure costs only time, and must not pass for the engine's.
worker.addEventListener('error', (event) => event.preventDefault());
const thread = wrap<PrescanThread>(worker);

export const prescanner = new Prescanner((job) => thread(transfer(job, [job.buffer])), clock);
