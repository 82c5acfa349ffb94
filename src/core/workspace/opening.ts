import type { Changes } from '../engine/changes';
import type { Engine } from '../engine/engine';
import { UsageError } from '../net/usage-error';
import type { OpenCapture } from './open-capture';

export interface Loading {
  name: string;
  /** From 0 to 1. */
  part: number;
  canStop: boolean;
  /** The user's actions that wait for the whole, such as `Send`. */
  waiting: string[];
}

/** What the views ask. None sends, appends or exports, so each may be answered from a part of a capture. */
const READS_BY_VIEW: Record<string, (keyof Engine)[]> = {
  frame: ['nextUpdate', 'totals', 'connections', 'signInView', 'held', 'heldStarts', 'intercepts'],
  catalog: ['catalog', 'catalogInSlices', 'methods', 'settings', 'runAgain', 'listings', 'catalogChanges'],
  timeline: ['rowWindow', 'locate', 'step', 'partnerOf', 'placeOf', 'filterFault', 'filterCompletions'],
  detail: ['rowContext', 'rowOutline', 'payload', 'wholeText', 'findInRow', 'intervention', 'responseTail'],
  tasks: ['cards', 'card', 'operationIndex', 'latestState', 'waiting', 'focusedOperation', 'runningCount'],
  result: ['selectOperation', 'resultStatus', 'runChanges', 'baseline'],
  conversation: ['conversation', 'conversations', 'transcript', 'transcriptIndexOf'],
  overviews: ['lanes', 'laneOf', 'laneStep', 'familyOf', 'sequence', 'arrowOf', 'arrowStep', 'statistics'],
  findings: ['findingsSoFar', 'repeatsOf', 'isAuditing'],
};
const READS = new Set<string>(Object.values(READS_BY_VIEW).flat());

/** Of all that waits, what the user asks for and so must be told of. The rest fills views. */
const METHODS_BY_ACTION: Record<string, (keyof Engine)[]> = {
  Send: ['request', 'message', 'resend', 'sendRaw', 'prepareRaw'],
  Connect: ['connect', 'restart'],
  Disconnect: ['disconnect'],
  Copy: ['maskedCopy', 'maskedText', 'snippet', 'mermaid'],
  Save: ['maskedFile'],
  Run: ['audit', 'runTest', 'loadApp'],
  'A change of rules': ['intercept', 'changeIntercept', 'removeIntercept', 'holdDestructiveTools'],
  'A held message': ['release'],
};

const actionOf = (method: string): string | undefined =>
  Object.keys(METHODS_BY_ACTION).find((action) =>
    METHODS_BY_ACTION[action]!.includes(method as keyof Engine),
  );

/** A capture on its way in, from the store or from a file. A large one is shown while it loads. */
export class Opening {
  readonly loading: Loading;
  isStopWanted = false;
  readonly #changes: Changes;
  #capture: OpenCapture | undefined;
  #engine: Engine | undefined;
  #settle!: (isOpen: boolean) => void;
  /** Resolves to whether it has become the open capture. */
  readonly ended = new Promise<boolean>((resolve) => (this.#settle = resolve));

  constructor(name: string, canStop: boolean, changes: Changes) {
    this.loading = { name, part: 0, canStop, waiting: [] };
    this.#changes = changes;
  }

  /** The part that has been read, once that is worth showing. A small capture would only flicker. */
  get preview(): OpenCapture | undefined {
    return this.#capture?.isLarge ? this.#capture : undefined;
  }

  /** The preview's engine. All that does more than read waits for the whole capture. */
  get engine(): Engine | undefined {
    if (!this.preview) return undefined;
    const methods = Object.entries(this.preview.engine) as [string, (...args: unknown[]) => unknown][];
    return (this.#engine ??= Object.fromEntries(
      methods.map(([name, method]) => [
        name,
        READS.has(name)
          ? method
          : (...args: unknown[]) => this.whole(actionOf(name)).then(() => method(...args)),
      ]),
    ) as unknown as Engine);
  }

  /** Waits for the rest of a preview. If that fails, what was meant for it must not reach the capture that comes back. */
  async whole(action?: string): Promise<void> {
    if (!this.preview) return;
    if (action !== undefined && !this.loading.waiting.includes(action)) {
      this.loading.waiting.push(action);
      this.#changes.announce();
    }
    if (!(await this.ended)) throw new UsageError('That capture could not be opened.');
  }

  begin(capture: OpenCapture): void {
    this.#capture = capture;
    this.#changes.announce();
  }

  advanceTo(part: number): void {
    this.loading.part = part;
    this.#changes.announce();
  }

  end(open: OpenCapture): void {
    this.#settle(open === this.#capture);
  }

  /** Passes a file's bytes on, and keeps the progress, until the user stops it. */
  async *metered(bytes: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
    for await (const piece of bytes) {
      if (this.isStopWanted) return;
      this.advanceTo(this.loading.part + piece.length / size);
      yield piece;
    }
  }
}
