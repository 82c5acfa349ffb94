// The first word of a new message picks the script:
//   slow [n] [ms]      n artifact chunks (40), one per ms (500); honours cancel
//   stubborn [n] [ms]  as slow, but CancelTask is refused with -32002
//   deaf [n] [ms]      as slow, but CancelTask hangs until the task ends, then gets -32002
//   ask                input-required; the next message completes it with "approved: <reply>"
//   auth               auth-required; the next message completes it with "authorized: <reply>"
//   hello              a bare message, no task
//   echo               the message's parts and metadata come back as the artifact "echo"
//   crash              the executor throws after WORKING
//   broken             a protocol error in the middle of the stream
//   anything else      a task that completes at once with "echo: <text>"
// A message to a running task is acknowledged with the status text "steered: <text>".
// Four texts skip that safe path and show what the stock SDK handler does instead:
//   raw-return, raw-wait, raw-task, raw-message
// "raw-task" as the reply to "auth" does the same there: the stream left open ends in an error.
import { setImmediate as storeCaughtUp, setTimeout as sleep } from 'node:timers/promises';
import { pause } from '../pause';
import type { Publisher } from './publisher';
import { ended, type Run, type Turn } from './run';

export class Scripts {
  readonly #runs = new Map<string, Run>();

  async play({ taskId, text, isReply, out, greet, echo }: Turn): Promise<void> {
    const work = this.#runs.get(taskId)?.work;
    if (work) return steerRaw(text, out, work);
    if (isReply) return this.#finishWithReply(taskId, text, out);

    const [script = '', count, intervalMs] = text.toLowerCase().split(/\s+/);
    if (script === 'hello') return greet();
    out.open('SUBMITTED');
    out.status('WORKING');
    const run: Run = { taskId, script, out, stop: new AbortController() };
    switch (script) {
      case 'slow':
      case 'stubborn':
      case 'deaf':
        this.#runs.set(taskId, run);
        run.work = this.#streamChunks(run, positiveOr(40, count), positiveOr(500, intervalMs));
        return run.work;
      case 'ask':
        this.#runs.set(taskId, run);
        return out.status('INPUT_REQUIRED', 'May I go ahead?');
      case 'auth':
        this.#runs.set(taskId, run);
        return out.status('AUTH_REQUIRED', 'Sign in, then send any message.');
      case 'echo':
        echo();
        return out.status('COMPLETED');
      case 'crash':
        await sleep(100);
        throw new Error('scripted crash');
      case 'broken':
        await sleep(100);
        return out.message('a message inside a task stream');
      default:
        out.chunk(`echo: ${text}`);
        return out.status('COMPLETED');
    }
  }

  /** Gives false if the task has ended. */
  cancel(taskId: string): boolean {
    const run = this.#runs.get(taskId);
    this.#runs.delete(taskId);
    run?.stop.abort();
    run?.out.status('CANCELED');
    return run !== undefined;
  }

  /** True for "stubborn". For "deaf" it waits for the task's end, so that the SDK refuses. */
  async resistsCancel(taskId: string): Promise<boolean> {
    const run = this.#runs.get(taskId);
    // Left to the SDK, the wait would look the same but store every later chunk twice.
    if (run?.script === 'deaf') await ended(run);
    return run?.script === 'stubborn';
  }

  /** The run that takes this text itself, with no second executor run. */
  steerable(taskId: string, text: string): Run | undefined {
    const run = this.#runs.get(taskId);
    return run?.script === 'ask' || text.startsWith('raw-') ? undefined : run;
  }

  async steer(run: Run, text: string): Promise<void> {
    if (run.work) run.out.status('WORKING', `steered: ${text}`);
    else run.work = this.#resumeAfterAuth(run, text);
    await storeCaughtUp();
  }

  /** Carries on in the stream that AUTH_REQUIRED left open. */
  async #resumeAfterAuth({ taskId, out, stop }: Run, reply: string): Promise<void> {
    out.status('WORKING');
    if (!(await pause(100, stop.signal))) return;
    this.#runs.delete(taskId);
    out.chunk(`authorized: ${reply}`);
    out.status('COMPLETED', `authorized: ${reply}`);
  }

  stopAll(): void {
    for (const run of this.#runs.values()) run.stop.abort();
    this.#runs.clear();
  }

  async #streamChunks({ taskId, out, stop }: Run, count: number, intervalMs: number): Promise<void> {
    for (let index = 1; index <= count; index++) {
      out.chunk(`chunk ${index}\n`, { append: index > 1, lastChunk: index === count });
      if (!(await pause(intervalMs, stop.signal))) return;
    }
    this.#runs.delete(taskId);
    out.status('COMPLETED');
  }

  #finishWithReply(taskId: string, reply: string, out: Publisher): void {
    const script = this.#runs.get(taskId)?.script;
    this.#runs.delete(taskId);
    const result = `${script === 'ask' ? 'approved' : script === 'auth' ? 'authorized' : 'echo'}: ${reply}`;
    out.open('WORKING');
    out.chunk(result);
    out.status('COMPLETED', result);
  }
}

/** The ways in which a second executor run can answer a steer, each of which damages the first. */
async function steerRaw(text: string, out: Publisher, firstRun: Promise<void>): Promise<void> {
  if (text === 'raw-message') return out.message(`steered: ${text}`);
  if (text === 'raw-task') out.open('WORKING');
  out.status('WORKING', `steered: ${text}`);
  if (text !== 'raw-return') await firstRun;
}

function positiveOr(fallback: number, word: string | undefined): number {
  return Number(word) >= 1 ? Math.floor(Number(word)) : fallback;
}
