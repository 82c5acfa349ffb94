import type { Check, Report } from './validator.worker';

const TIME_LIMIT_MS = 1000;
const STOPPED = 'The schema check was stopped after a second. A pattern in the schema may never finish.';
const FAILED = 'The schema check could not run.';

type CheckWorker = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

/** Runs checks one at a time in a worker, which starts on first use and is replaced when it overruns. */
export class Checker {
  readonly #startWorker: () => CheckWorker;
  #worker: CheckWorker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(startWorker: () => CheckWorker) {
    this.#startWorker = startWorker;
  }

  /** The lines to show. A check that is aborted before its turn does not run. */
  check(check: Check, signal: AbortSignal): Promise<string[]> {
    const lines = this.#queue.then(() => (signal.aborted ? [] : this.#run(check))).catch(() => [FAILED]);
    this.#queue = lines;
    return lines;
  }

  #run(check: Check): Promise<string[]> {
    const worker = (this.#worker ??= this.#startWorker());
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const finish = (lines: string[]): void => {
        clearTimeout(timer);
        resolve(lines);
      };
      const abandon = (reason: string): void => {
        worker.terminate();
        this.#worker = undefined;
        finish([reason]);
      };
      worker.onerror = () => abandon(FAILED);
      worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if (data === 'started') timer = setTimeout(() => abandon(STOPPED), TIME_LIMIT_MS);
        else finish(data);
      };
      worker.postMessage(check);
    });
  }
}
