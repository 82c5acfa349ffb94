/** Gives each live call to the run that it starts or belongs to. */
import { unpadded } from '../capture/masking/stand-ins';
import { INVALID_PARAMS } from '../framing/json-rpc';
import { isDeeperThan, MAX_DEPTH } from '../json/values';
import { BoundedMap } from '../model/bounded-map';
import { quoted } from '../model/phrases';
import { sliceBreaks } from '../net/ports/time-slices';
import { randomId } from '../net/random-id';
import { explainMiss, MISS, reported } from './miss';
import type { MockOptions } from './options';
import {
  errorReply,
  finish,
  standalone,
  type Asked,
  type LiveCall,
  type MockProtocol,
  type Turns,
} from './protocol';
import { Run } from './run';
import type { Opening, Script } from './script';

/** Older tasks, contexts and sessions are forgotten. */
export const MAX_REMEMBERED = 10_000;

/** A live A2A context. */
interface Conversation {
  /** The recorded context that it follows. */
  recorded: string;
  turns: Turns;
  /** Present if the client chose the context's id, as a test may on each run: its first call, and whose that was. */
  start: { opening: Opening; by: Turns } | undefined;
}

export class Responder {
  readonly #runs = new BoundedMap<Run>(MAX_REMEMBERED);
  readonly #conversations = new BoundedMap<Conversation>(MAX_REMEMBERED);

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

  /** Whether a call that starts an operation was recorded. */
  has(asked: Asked): boolean {
    return !isDeeperThan(MAX_DEPTH, asked.params.value) && this.script.openings.find(asked) !== undefined;
  }

  #runOf(task: string): Run | undefined {
    const take = this.#runs.has(task) ? undefined : this.script.tasks.get(task);
    if (take) this.#runs.set(task, Run.ended(this.protocol, this.options, take));
    return this.#runs.get(task);
  }

  /** A repeated call gets the next of its recorded answers, and then the last one again. */
  #open(opening: Opening, call: LiveCall): Run {
    const { ids, variant } = call.asked;
    const conversation = this.#conversationOf(opening, call);
    const own = conversation && opening.choices.get(conversation.recorded);
    const takes = own ?? opening.choices.get(variant) ?? opening.choices.get(undefined)!;
    const { turns } = own ? conversation : call;
    const turn = turns.get(takes) ?? 0;
    turns.set(takes, turn + 1);
    const take = takes[Math.min(turn, takes.length - 1)]!;
    const live = { task: randomId(), context: ids.context ?? randomId(), messages: [ids.message] };
    const run = new Run(this.protocol, this.options, opening, take, live);
    if (take.ids.task !== undefined) this.#runs.set(live.task, run);
    if (!own && take.ids.context !== undefined) {
      const recorded = unpadded(take.ids.context);
      const start = ids.context === undefined ? undefined : { opening, by: call.turns };
      const joined = { turns: new Map(), start, ...conversation, recorded };
      const inContext = opening.choices.get(recorded);
      if (inContext) joined.turns.set(inContext, inContext.indexOf(take) + 1);
      this.#conversations.set(live.context, joined);
    }
    run.open(call);
    return run;
  }

  /** Absent for a call that begins one. */
  #conversationOf(opening: Opening, { asked, turns }: LiveCall): Conversation | undefined {
    const known = this.#conversations.get(asked.ids.context ?? '');
    return known?.start?.opening === opening && known.start.by !== turns ? undefined : known;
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
