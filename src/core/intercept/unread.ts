/**
 * Most calls end before any rule, cancel or other message needs to know of them. So a request is put aside unparsed,
 * and is forgotten with its answer. Whatever is not plainly such a request or answer is read in full.
 */
import type { Frame } from '../framing/frame';

/** Only in these places is an id sure to be the message's own. The official SDKs put it in one of them. */
const OPENING = /^\{(?:"jsonrpc": ?"2\.0", ?)?(?:"id": ?(\d{1,15}|"[\w.-]*"), ?)?"(method|result|error)"/;
const LAST_ID = /"id": ?(\d{1,15}|"[\w.-]*")\}\r?$/y;
/** More than this are read, so that little memory is kept. */
const MAX_UNREAD = { count: 256, characters: 65_536 };

function idOf(text: string, member: 'method' | 'answer'): string | undefined {
  const opening = OPENING.exec(text);
  if (!opening || (opening[2] === 'method') !== (member === 'method')) return undefined;
  if (opening[1] !== undefined) return opening[1];
  LAST_ID.lastIndex = text.lastIndexOf('"id"');
  return text[LAST_ID.lastIndex - 1] === '\\' ? undefined : LAST_ID.exec(text)?.[1];
}

/** The client's requests on one exchange that have been neither read nor answered. */
export class UnreadRequests {
  readonly #all: UnreadRequests[];
  readonly #read: (frame: Frame) => void;
  readonly #byId = new Map<string, string>();
  #type: Frame['type'] = 'body';

  /** `all` are those of the tap's exchanges that have any. */
  constructor(all: UnreadRequests[], read: (frame: Frame) => void) {
    this.#all = all;
    this.#read = read;
  }

  /** Returns false if this must be read now. */
  add(type: Frame['type'], text: string): boolean {
    const isFull = this.#byId.size >= MAX_UNREAD.count || text.length > MAX_UNREAD.characters;
    const id = isFull ? undefined : idOf(text, 'method');
    if (id === undefined || this.#byId.has(id)) return false;
    this.#type = type;
    if (this.#byId.set(id, text).size === 1) this.#all.push(this);
    return true;
  }

  /** Returns whether this answers one of them, which is then forgotten. */
  answer(text: string): boolean {
    const id = this.#byId.size > 0 ? idOf(text, 'answer') : undefined;
    if (id === undefined || !this.#byId.delete(id)) return false;
    if (this.#byId.size === 0) this.#unlist();
    return true;
  }

  read(): void {
    if (this.#byId.size === 0 || !this.#unlist()) return;
    for (const text of this.#byId.values())
      this.#read({ type: this.#type, start: 0, end: text.length, text });
    this.#byId.clear();
  }

  #unlist(): boolean {
    const index = this.#all.indexOf(this);
    if (index !== -1) this.#all.splice(index, 1);
    return index !== -1;
  }
}
