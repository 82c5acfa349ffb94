import { ACTION_LABELS, type Action } from './action';
import { partsText, sizeOf, startsWith, textParts, type Part } from './content';
import { keyed, type Keyed, type Said } from './said';
import { isActive, isWaiting, type State } from './states';

/** Where something was learned, and for which operation. */
export interface Source {
  operation: string;
  at: number;
  row: number;
}

export interface Entry extends Source {
  /** Unique within its transcript. */
  serial: number;
  /** A turn is what the client sent or did. A message is the agent's. */
  type: 'turn' | 'message' | 'artifact' | 'state' | 'error';
  parts: Part[];
  /** The row that last changed it. */
  lastRow: number;
  /** A turn's verb, such as Steer, or an artifact's name. */
  label?: string | undefined;
  /** The state that the task entered or, for a question, waited in. */
  state?: State | undefined;
  action?: Action | undefined;
  /** The message that it shows, whose key holds across tasks. */
  said?: Keyed;
  /** It is known only from a task's history, which may repeat the messages of other tasks. */
  isFromHistory?: boolean;
  /** For an artifact that goes on after a turn: the start of `parts`, which earlier entries show. */
  shownBefore?: Part[] | undefined;
  /** How many messages before this one were left out. */
  skipped?: number;
}

/** Past so many messages in one turn, only the latest is kept. An agent may send each step or token as a brief one. */
const MAX_PER_TURN = { brief: 1000, other: 10_000 };
const BRIEF_CHARACTERS = 120;

/** One short line, such as a report of progress. */
export const isBrief = ([part, more]: Part[]): boolean =>
  !more && part?.type === 'text' && part.text.length <= BRIEF_CHARACTERS && !part.text.trim().includes('\n');

/** What was said in one task, in order and each thing once, however often snapshots, polls and pushes repeat it. */
export class Transcript {
  readonly entries: Entry[] = [];
  /** The context that the first message asked for. It counts until the agent names one. */
  askedContext: string | undefined;
  readonly #byKey = new Map<string, Entry>();
  readonly #byText = new Map<string, Entry[]>();
  readonly #ids = new Set<string | undefined>();
  /** Each artifact's latest entry, and those of them that may still grow. */
  readonly #artifacts = new Map<string | number, Entry>();
  readonly #growing = new Set<Entry>();
  #lastMessage: Entry | undefined;
  /** The turn's latest message past the limit, whose place the next one takes. */
  #spare: Entry | undefined;
  #lastTurnRow = -1;
  #messagesInTurn = 0;
  #hasSkipped = false;
  #state: State = 'submitted';
  #serial = 0;

  /** Goes up with each entry that is added, or that becomes a question. */
  get version(): number {
    return this.#serial;
  }

  /** The agent has sent no message since a reply or a steer. */
  get awaitsAnswer(): boolean {
    return this.#lastMessage?.type === 'turn' && !!this.#lastMessage.label;
  }

  /** What a message amounts to in the task's present state. The first is neither a reply nor a steer. */
  get #nextTurnLabel(): string | undefined {
    if (isWaiting(this.#state)) return ACTION_LABELS.reply;
    return this.entries.length > 0 && isActive(this.#state) ? ACTION_LABELS.steer : undefined;
  }

  /** An action has its turn at once, also if its message is never sent. */
  addAction(action: Action, operation: string): void {
    const { label, input, at, row } = action;
    const entry = this.#append(
      { operation, at, row },
      { type: 'turn', label, action, parts: textParts(input) },
    );
    // Chunks that cross a cancel still belong to the text before it.
    if (action.kind !== 'cancel') this.#beginTurn(entry);
  }

  /** A cancel that another client sent. */
  addCancel(source: Source): void {
    this.#append(source, { type: 'turn', label: ACTION_LABELS.cancel, parts: [] });
  }

  addSent(message: Said, action: Action | undefined, source: Source): void {
    const said = keyed(message);
    const known = said.id ? this.#byKey.get(said.key) : undefined;
    const isRetry = known?.operation === source.operation && known.said!.text === said.text;
    if (isRetry) return;
    const entry =
      (action && this.entries.findLast((candidate) => candidate.action === action)) ??
      this.#append(source, { type: 'turn', label: this.#nextTurnLabel, parts: [] });
    Object.assign(entry, { said, parts: said.parts, row: source.row, lastRow: source.row });
    this.#remember(entry);
    this.#beginTurn(entry);
  }

  /** Adds a message unless it is a repeat, and returns whether it was new. `isLive` marks an event of the task's own stream. */
  addMessage(message: Said, isLive: boolean, source: Source): boolean {
    if (message.parts.length === 0) return false;
    const said = keyed(message);
    if (this.#isRepeat(said, isLive, source)) return false;
    const last = this.#lastMessage;
    // The answer to a steer belongs between the chunks before it and those after it.
    if (this.awaitsAnswer) this.#endArtifacts();
    const entry = this.#append(source, contentOf(said));
    const isKept = ++this.#messagesInTurn <= MAX_PER_TURN[isBrief(said.parts) ? 'brief' : 'other'];
    if (isKept) this.#remember(entry);
    else if (this.#spare && last === this.#spare && !last.state) {
      this.entries.splice(this.entries.lastIndexOf(last), 1);
      entry.skipped = (last.skipped ?? 0) + 1;
      this.#hasSkipped = true;
    }
    if (!isKept) this.#spare = entry;
    this.#lastMessage = entry;
    return true;
  }

  /** Only counts a message, if it is new, is past the limit, and would give its place to the next. Returns whether it did. */
  skipMessage(id: string | undefined, nextId: string | undefined): boolean {
    const spare = this.#spare;
    const isPastLimit = this.#messagesInTurn >= MAX_PER_TURN.other && spare === this.#lastMessage;
    if (!spare || spare.state || !isPastLimit || this.#ids.has(id) || this.#ids.has(nextId)) return false;
    spare.skipped = (spare.skipped ?? 0) + 1;
    this.#serial++;
    return true;
  }

  /** Adds the messages of a snapshot's history that were missed, each before the next one that is known. */
  addHistory(history: Said[], source: Source): void {
    const occurrences = new Map<string, number>();
    let missed: Keyed[] = [];
    for (const said of new Map(history.map(keyed).map((each) => [each.key, each])).values()) {
      const occurrence = occurrences.get(said.text) ?? 0;
      occurrences.set(said.text, occurrence + 1);
      // Some agents store a message under another id than it had on the wire.
      const known = this.#byKey.get(said.key) ?? this.#byText.get(said.text)?.[occurrence];
      if (!known && said.parts.length > 0) missed.push(said);
      if (!known || missed.length === 0) continue;
      // Messages that were left out on purpose would look like missed ones.
      if (!this.#hasSkipped) this.#insert(missed, this.entries.lastIndexOf(known), source);
      missed = [];
    }
    if (missed.length === 0 || this.#spare) return;
    this.#insert(missed, this.entries.length, source);
    this.#lastMessage = this.entries.at(-1);
  }

  /** Whether an entry already holds this very list of parts. That is all the work that a chunk takes. */
  grewInPlace(key: string | number, parts: Part[], row: number): boolean {
    const entry = this.#artifacts.get(key);
    if (entry?.parts !== parts) return false;
    entry.lastRow = row;
    return true;
  }

  /**
   * `parts` is the whole artifact, as its operation holds it. After a turn, the artifact goes on in a new entry, and the
   * earlier one keeps what it had. `mayRepeat` says that it was not sent for its own sake, as in a snapshot.
   */
  writeArtifact(
    key: string | number,
    name: string | undefined,
    parts: Part[],
    mayRepeat: boolean,
    source: Source,
  ): void {
    const earlier = this.#artifacts.get(key);
    if (earlier && this.#growing.has(earlier)) {
      // A second stream may lag, or lack the artifact's start.
      const isSecondStream = mayRepeat && earlier.operation !== source.operation;
      if (isSecondStream && sizeOf(parts) < sizeOf(earlier.parts)) return;
      if (earlier.shownBefore && !startsWith(parts, earlier.shownBefore)) earlier.shownBefore = undefined;
      return void Object.assign(earlier, { parts, lastRow: source.row });
    }
    const hasNothingNew = earlier !== undefined && startsWith(earlier.parts, parts);
    if (hasNothingNew && mayRepeat) return;
    const goesOn = earlier && !hasNothingNew && startsWith(parts, earlier.parts);
    const shownBefore = goesOn ? earlier.parts : undefined;
    const entry = this.#append(source, {
      type: 'artifact',
      label: name ?? earlier?.label,
      parts,
      shownBefore,
    });
    this.#artifacts.set(key, entry);
    this.#growing.add(entry);
  }

  /** If the task waits, the agent's last message becomes its question. That it works needs no entry. */
  addState(state: State, source: Source): void {
    const last = this.#lastMessage;
    const asks = isWaiting(state) && last?.type === 'message' && !last.state;
    if (asks) Object.assign(last, { state, lastRow: source.row, serial: this.#serial++ });
    else if (state !== this.#state && !isActive(state))
      this.#append(source, { type: 'state', state, parts: [] });
    this.#state = state;
  }

  /** `state` is given if the error ends the operation. An error that has no row of its own takes that of the last entry. */
  addError(text: string, state: State | undefined, source: Source): void {
    const last = this.entries.at(-1);
    if (last?.type === 'error' && last.state === state && partsText(last.parts) === text) return;
    this.#append(
      { ...source, row: Math.max(source.row, last?.lastRow ?? 0) },
      { type: 'error', state, parts: textParts(text) },
    );
    if (!state) return;
    this.#state = state;
    this.#endArtifacts();
  }

  #isRepeat({ id, from, key, text }: Keyed, isLive: boolean, source: Source): boolean {
    const known = this.#byKey.get(key);
    const last = this.#lastMessage?.said;
    // Some agents give a message a new id in each snapshot.
    if (!isLive) return known !== undefined || text === last?.text;
    if (!known || from === 'client') return known !== undefined;
    // The same words were really said again after another turn, or after other words with the same id.
    const isIdReused = known.operation === source.operation && id === last?.id && text !== last?.text;
    return known.row >= this.#lastTurnRow && !isIdReused;
  }

  #beginTurn(turn: Entry): void {
    this.#endArtifacts();
    this.#lastMessage = turn;
    this.#lastTurnRow = turn.row;
    this.#messagesInTurn = 0;
    this.#spare = undefined;
  }

  #endArtifacts(): void {
    for (const entry of this.#growing) entry.parts = entry.parts.map((part) => ({ ...part }));
    this.#growing.clear();
  }

  #remember(entry: Entry): void {
    const { id, key, text } = entry.said!;
    this.#ids.add(id);
    this.#byKey.set(key, entry);
    if (!this.#byText.get(text)?.push(entry)) this.#byText.set(text, [entry]);
  }

  #append({ operation, at, row }: Source, content: Content): Entry {
    const entry = { operation, at, row, lastRow: row, serial: this.#serial++, ...content };
    this.entries.push(entry);
    return entry;
  }

  #insert(missed: Keyed[], index: number, source: Source): void {
    const later = this.entries.splice(index);
    for (const said of missed)
      this.#remember(this.#append(source, { ...contentOf(said), isFromHistory: true }));
    for (const entry of later) this.entries.push(entry);
  }
}

type Content = Omit<Entry, keyof Source | 'serial' | 'lastRow'>;

const contentOf = (said: Keyed): Content => ({
  type: said.from === 'client' ? 'turn' : 'message',
  parts: said.parts,
  said,
});
