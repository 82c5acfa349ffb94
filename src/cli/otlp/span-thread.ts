/** The entry of the thread that makes and sends spans. */
import { parentPort, workerData } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import { SpanSender, type SpanSource } from './span-sender';

const { source, port } = workerData as { source: SpanSource; port: Endpoint };

expose(new SpanSender(source, (...failure) => parentPort!.postMessage(failure)), port);
