import { pathText } from './path';
import { arrayText, objectText } from './text';

/** A `deep` node is a container below `MAX_DEPTH`, which is kept as one piece of text. */
const KINDS = ['object', 'array', 'string', 'number', 'literal', 'deep'] as const;
export type Kind = (typeof KINDS)[number];

/** An index, a key, or a key and how often its object has had that key before. */
export type Step = string | number | [key: string, repeat: number];

/** A node's address, which also finds the same place in another tree. It leads straight into embedded documents. */
export type TreePath = Step[];

/** A text that nodes point into: the document itself, or what one of its strings holds. */
export interface Source {
  text: string;
  format: 'JSON' | 'CSV' | 'TSV';
  /** The node that stands for the string, if this is all that a string holds. */
  root?: number;
}

const [KIND, SOURCE, START, STOP, KEY, PARENT, END, COUNT] = [0, 1, 2, 3, 4, 5, 6, 7];
const FIELDS = 8;
/** Nodes are kept in pages, so that growing copies next to nothing. */
const PAGE_BITS = 10;
/** Most documents are small, so the first page starts with room for only so many. */
const FIRST_NODES = 64;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
/** The children of a larger container are listed once, and kept. */
const MANY_CHILDREN = 256;

export const nameOf = (step: Step): string | number => (typeof step === 'object' ? step[0] : step);

/**
 * An index of JSON text, which keeps every digit and every duplicate key. A node is a number: the root is 0, and the
 * rest follow in document order. A string that holds JSON or CSV has that document's nodes in its place.
 */
export class JsonTree {
  size = 0;
  readonly #pages: Uint32Array[] = [];
  readonly #sources: Source[] = [];
  readonly #steps: Step[] = [];
  readonly #keyIds = new Map<string, number>();
  readonly #repeatIds = new Map<string, number>();
  /** For each key, the number of the last `close` that met it. */
  readonly #metIn: number[] = [];
  #closes = 0;
  readonly #children = new Map<number, Uint32Array>();

  #get(node: number, field: number): number {
    return this.#pages[node >> PAGE_BITS]![(node & PAGE_MASK) * FIELDS + field]!;
  }

  #set(node: number, field: number, value: number): void {
    this.#pages[node >> PAGE_BITS]![(node & PAGE_MASK) * FIELDS + field] = value;
  }

  kind(node: number): Kind {
    return KINDS[this.#get(node, KIND)]!;
  }

  isContainer(node: number): boolean {
    return this.#get(node, KIND) < 2;
  }

  /** Whether it was sent as a string, even if that holds a document. */
  isString(node: number): boolean {
    return this.kind(node) === 'string' || this.embedding(node) !== undefined;
  }

  /** The root is its own parent. */
  parent(node: number): number {
    return this.#get(node, PARENT);
  }

  /** The first node after this one and all that it holds. */
  end(node: number): number {
    return this.#get(node, END);
  }

  contains(ancestor: number, node: number): boolean {
    return node >= ancestor && node < this.end(ancestor);
  }

  count(node: number): number {
    return this.#get(node, COUNT);
  }

  children(node: number): Uint32Array {
    let children = this.#children.get(node);
    if (children) return children;
    children = new Uint32Array(this.count(node));
    for (let index = 0, child = node + 1; index < children.length; child = this.end(child))
      children[index++] = child;
    if (children.length > MANY_CHILDREN) this.#children.set(node, children);
    return children;
  }

  /** A member's key as a number, which is the same throughout the tree; or an item's index. */
  keyId(node: number): number {
    return this.#get(node, KEY);
  }

  step(node: number): Step {
    if (node === 0) return '';
    return this.kind(this.parent(node)) === 'array' ? this.keyId(node) : this.#steps[this.keyId(node)]!;
  }

  key(node: number): string | number {
    return nameOf(this.step(node));
  }

  /** How often its object has had its key before. */
  repeat(node: number): number {
    const step = this.step(node);
    return typeof step === 'object' ? step[1] : 0;
  }

  child(node: number, step: Step): number | undefined {
    if (typeof step === 'number') return this.kind(node) === 'array' ? this.children(node)[step] : undefined;
    if (this.kind(node) !== 'object') return undefined;
    const id = typeof step === 'string' ? this.#keyIds.get(step) : this.#repeatIds.get(step.join(' '));
    for (let child = node + 1; child < this.end(node); child = this.end(child))
      if (this.keyId(child) === id) return child;
    return undefined;
  }

  find(path: TreePath, from = 0): number | undefined {
    return path.reduce<number | undefined>(
      (node, step) => (node === undefined ? undefined : this.child(node, step)),
      from,
    );
  }

  /** The nodes that lead from below `from` down to this one. */
  lineage(node: number, from = 0): number[] {
    const nodes: number[] = [];
    for (let at = node; at > from; at = this.parent(at)) nodes.push(at);
    return nodes.reverse();
  }

  path(node: number): TreePath {
    return this.lineage(node).map((at) => this.step(at));
  }

  /** Such as `content[0].text › orders[2].total`, where `›` leads into a string. */
  pathText(node: number, from = 0): string {
    const paths: (string | number)[][] = [[]];
    for (const at of this.lineage(node, from)) {
      paths.at(-1)!.push(this.key(at));
      if (at !== node && this.embedding(at)) paths.push([]);
    }
    return paths.map(pathText).join(' › ');
  }

  #sourceOf(node: number): Source {
    return this.#sources[this.#get(node, SOURCE)]!;
  }

  /** The format of the document, if the node is a string that holds one. */
  embedding(node: number): Source['format'] | undefined {
    const { root, format } = this.#sourceOf(node);
    return root === node ? format : undefined;
  }

  /** Where it starts in its source. */
  offset(node: number): number {
    return this.#get(node, START);
  }

  /** The length of its text. */
  length(node: number): number {
    return this.#get(node, STOP) - this.#get(node, START);
  }

  #slice(node: number): string {
    return this.#sourceOf(node).text.slice(this.#get(node, START), this.#get(node, STOP));
  }

  /** Its JSON as it was written. For an embedded document that is the document's, and CSV is written as JSON. */
  text(node: number): string {
    if (this.#sourceOf(node).format === 'JSON') return this.#slice(node);
    const kind = this.kind(node);
    if (!this.isContainer(node))
      return kind === 'string' ? JSON.stringify(this.#slice(node)) : this.#slice(node);
    const children = Array.from(this.children(node));
    return kind === 'array'
      ? arrayText(children.map((child) => this.text(child)))
      : objectText(children.map((child) => [String(this.key(child)), this.text(child)]));
  }

  /** What a string says, without its quotes and escapes, even if that is a document. For other nodes, their text. */
  value(node: number): string {
    if (this.isContainer(node)) return this.embedding(node) ? this.#sourceOf(node).text : this.text(node);
    const text = this.#slice(node);
    return this.kind(node) === 'string' && this.#sourceOf(node).format === 'JSON' ? unquoted(text) : text;
  }

  /** At least the first `length` characters of a leaf's value, at a cost that does not grow with the rest. */
  start(node: number, length: number): string {
    // An escape has up to six characters.
    if (
      this.length(node) <= 6 * length + 12 ||
      this.kind(node) !== 'string' ||
      this.#sourceOf(node).format !== 'JSON'
    )
      return this.value(node);
    return unquoted(
      `"${new RegExp(String.raw`^(\\u.{4}|\\.|[^\\]){${length}}`).exec(this.#slice(node).slice(1))![0]}"`,
    );
  }

  // The rest is for parsers, which add nodes in document order.

  addSource(source: Source): number {
    return this.#sources.push(source) - 1;
  }

  intern(key: string): number {
    return this.#keyIds.get(key) ?? this.#addStep(this.#keyIds, key, key);
  }

  #addStep(ids: Map<string, number>, name: string, step: Step): number {
    ids.set(name, this.#steps.length);
    this.#metIn.push(0);
    return this.#steps.push(step) - 1;
  }

  add(kind: Kind, parent: number, keyId: number, source: number, start: number, stop: number): number {
    const node = this.size++;
    const at = (node & PAGE_MASK) * FIELDS;
    let page = this.#pages[node >> PAGE_BITS];
    if (!page || at === page.length) {
      const full = page ?? [];
      page = this.#pages[node >> PAGE_BITS] = new Uint32Array(
        FIELDS * (node === 0 ? FIRST_NODES : 1 << PAGE_BITS),
      );
      page.set(full);
    }
    page[at + KIND] = KINDS.indexOf(kind);
    page[at + SOURCE] = source;
    page[at + START] = start;
    page[at + STOP] = stop;
    page[at + KEY] = keyId;
    page[at + PARENT] = parent;
    page[at + END] = node + 1;
    page[at + COUNT] = 0;
    return node;
  }

  /** Ends a container, and gives each of its duplicate keys an id of its own. */
  close(node: number, count: number, stop: number): void {
    this.#set(node, END, this.size);
    this.#set(node, COUNT, count);
    this.#set(node, STOP, stop);
    if (this.kind(node) === 'array') return;
    const stamp = ++this.#closes;
    let repeats: Map<number, number> | undefined;
    for (let child = node + 1; child < this.size; child = this.end(child)) {
      const id = this.keyId(child);
      if (this.#metIn[id] === stamp) {
        const repeat = ((repeats ??= new Map()).get(id) ?? 0) + 1;
        repeats.set(id, repeat);
        const step: Step = [this.#steps[id] as string, repeat];
        const name = step.join(' ');
        this.#set(child, KEY, this.#repeatIds.get(name) ?? this.#addStep(this.#repeatIds, name, step));
      }
      this.#metIn[id] = stamp;
    }
  }
}

export const unquoted = (token: string): string =>
  token.includes('\\') ? (JSON.parse(token) as string) : token.slice(1, -1);
