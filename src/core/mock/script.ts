/** The recorded operations of one server, arranged for playing. */
import type { Envelope } from '../framing/json-rpc';
import { objectText, withMembers } from '../json/text';
import { isActive, type State } from '../model/operations/states';
import { CallIndex, getOrAdd, type Key } from './call-index';
import type { Asked, Ids, Reply } from './protocol';

/** One reply, and its place in its operation. */
export interface Step extends Reply {
  row: number;
  /** How many of the client's inputs came before it. */
  turn: number;
  /** Milliseconds since what it followed. */
  delay: number;
  /** It belongs to the session, and not on the call's own stream. */
  isAside: boolean;
  /** For a request of the server's: which of its operation's it is, from 1. */
  question?: number | undefined;
}

export interface RecordedCall {
  asked: Asked;
  /** How many inputs there had been, itself included. */
  turn: number;
  steps: Step[];
  isAnswered: boolean;
}

/** What the client did to move an operation on: a reply, a steer, a cancel, or the answer to a server's request. */
export interface Input {
  key: Key;
  /** Absent for an answer, which is no call. */
  call?: RecordedCall;
}

/** One recording of an operation, from its opening call to its end. */
export interface Take {
  opening: RecordedCall;
  inputs: Input[];
  reads: RecordedCall[];
  /** How many requests the server sent. */
  questions: number;
  ids: Ids;
  state: State | undefined;
  /** The client broke in while the server was at work, so the rest of it was not recorded. */
  wasInterrupted: boolean;
  readIndex?: CallIndex<RecordedCall[]>;
}

/** The takes that are alike up to some point, and the inputs on which they part. */
export interface Branch {
  takes: Take[];
  next?: CallIndex<Branch>;
}

export interface Opening extends Branch {
  /** The takes to draw from, in order: those of each variant, and under `undefined` those of any. */
  choices: Map<string | undefined, Take[]>;
}

/** A form's content means nothing unless it was accepted, and an error's wording is the client's own. */
export function answerKey(answer: Envelope, question: number): Key {
  const key = { dialect: 'MCP', title: question === 1 ? 'answer' : `answer to question ${question}` };
  if (answer.type !== 'result') return { ...key, args: objectText([['error', 'true']]) };
  const action = answer.result.get('action').string ?? 'accept';
  const dropped = { _meta: undefined, ...(action !== 'accept' && { content: undefined }) };
  return { ...key, args: withMembers(answer.result.text, dropped) };
}

const isWhole = ({ opening, wasInterrupted, state }: Take): boolean =>
  opening.isAnswered && !wasInterrupted && !(state && isActive(state));

export class Script {
  readonly openings = new CallIndex<Opening>();
  /** By the id that the task had in the recording. */
  readonly tasks = new Map<string, Take>();

  /** The calls of which no recording goes to the end. */
  readonly unfinished = new Map<Opening, Key>();

  constructor(readonly takes: Take[]) {
    // A take that broke off is played from the start only if no other has the whole answer.
    const [whole, partial] = [takes.filter(isWhole), takes.filter((take) => !isWhole(take))];
    for (const take of whole) this.#add(take, () => true);
    for (const take of partial) this.#add(take, ([first]) => !first || !isWhole(first));
  }

  #add(take: Take, isChoice: (others: Take[]) => boolean): void {
    const { asked } = take.opening;
    const opening = this.openings.add(asked, () => ({ takes: [], choices: new Map() }));
    if (take.wasInterrupted && opening.takes.length === 0) this.unfinished.set(opening, asked);
    if (isChoice(opening.takes)) {
      for (const variant of new Set([undefined, asked.variant]))
        getOrAdd(opening.choices, variant, () => []).push(take);
    }
    opening.takes.push(take);
    let branch: Branch = opening;
    for (const { key } of take.inputs) {
      branch = (branch.next ??= new CallIndex()).add(key, () => ({ takes: [] }));
      branch.takes.push(take);
    }
    for (const read of take.reads) (take.readIndex ??= new CallIndex()).add(read.asked, () => []).push(read);
    if (take.ids.task !== undefined) this.tasks.set(take.ids.task, take);
  }
}
