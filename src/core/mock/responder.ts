/** Gives each live call to the run that it starts or belongs to. */
import { unpadded } from '../capture/masking/stand-ins';
import { INVALID_PARAMS } from '../framing/json-rpc';
import { isDeeperThan, MAX_DEPTH } from '../json/values';
import { BoundedMap } from '../model/bounded-map';
import { quoted } from '../model/phrases';
import { sliceBreaks } from '../net/ports/time-slices';
import { randomId } from '../net/random-id';
import { explainMiss, MISS, reported } from './miss';
import { errorReply, finish, standalone, type LiveCall, type MockProtocol } from './protocol';
import { Run, type MockOptions } from './run';
import type { Opening, Script } from './script';

/** Older tasks, contexts and sessions are forgotten. */
export const MAX_REMEMBERED = 10_000;

export class Responder {
  readonly #runs = new BoundedMap<Run>(MAX_REMEMBERED);
  /** The recorded context that each live one began as. */
  readonly #contexts = new BoundedMap<string>(MAX_REMEMBERED);

  constructor(
    readonly protocol: MockProtocol,
    readonly script: Script,
    readonly options: MockOptions,
  ) {}

  /** Returns the run, if the call starts one. */
  answer(call: LiveCall): Run | undefined {
    const { role, ids, params } = call.asked;
    if (isDeeperThan(MAX_DEPTH, params.value)) {
      finish(call, errorReply(INVALID_PARAMS, `The params are nested over ${MAX_DEPTH} levels deep.`));
      return undefined;
    }
    const run = role === 'open' ? undefined : this.#runOf(ids.task ?? '');
    if (run) return void (role === 'read' ? run.read(call) : run.input(call));
    const opening = this.script.openings.find(standalone(call.asked));
    return opening ? this.#open(opening, call) : void this.#miss(call);
  }

  #runOf(task: string): Run | undefined {
    const take = this.#runs.has(task) ? undefined : this.script.tasks.get(task);
    if (take) this.#runs.set(task, Run.ended(this.protocol, this.options, take));
    return this.#runs.get(task);
  }

  /** A repeated call gets the next of its recorded answers, and then the last one again. */
  #open(opening: Opening, call: LiveCall): Run {
    const { ids, variant } = call.asked;
    const takes =
      opening.choices.get(this.#contexts.get(ids.context ?? '') ?? variant) ??
      opening.choices.get(undefined)!;
    const { turns } = call.client;
    const turn = turns.get(takes) ?? 0;
    turns.set(takes, turn + 1);
    const take = takes[Math.min(turn, takes.length - 1)]!;
    const live = { task: randomId(), context: ids.context ?? randomId(), messages: [ids.message] };
    const run = new Run(this.protocol, this.options, opening, take, live);
    if (take.ids.task !== undefined) this.#runs.set(live.task, run);
    if (take.ids.context !== undefined) this.#contexts.set(live.context, unpadded(take.ids.context));
    run.open(call);
    return run;
  }

  async #miss(call: LiveCall): Promise<void> {
    const { role, ids } = call.asked;
    const miss =
      role === 'open'
        ? await explainMiss(call.asked, this.script.openings, 'call', sliceBreaks(this.options.clock))
        : errorReply(
            this.protocol.codes.noTask,
            `${MISS}: the task ${quoted(ids.task ?? '')}. This mock has not started it.`,
          );
    finish(call, reported(miss, this.options.onMiss));
  }
}
