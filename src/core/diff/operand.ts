import type { JsonTree } from '../json/tree';
import { textLikeness } from './text';
import type { Steps, Work } from './work';

/** A longer text is sampled for its fingerprint. */
const HASHED_CHARACTERS = 4096;
const LIKENESS_CHILDREN = 30;

function mix(hash: number, value: number, prime: number): number {
  const product = Math.imul(hash ^ value, prime);
  return product ^ (product >>> 15);
}

const PRIMES = [0x9e3779b1, 0x85ebca6b] as const;

function hashOf(text: string, seed: number, prime: number): number {
  const stride = Math.ceil(text.length / HASHED_CHARACTERS);
  let hash = mix(seed, text.length + 1, prime);
  for (let at = 0; at < text.length; at += stride) hash = mix(hash, text.charCodeAt(at), prime);
  return hash;
}

/** One side of a diff: a tree, less the members and items that do not count. */
export class Operand {
  /** Two 32-bit hashes for each node, which are 0 until they are needed. */
  #hashes: Int32Array | undefined;

  constructor(
    readonly tree: JsonTree,
    readonly ignored: ReadonlySet<number> = new Set(),
  ) {}

  /** The node as it was written, which for CSV is cheaper than its JSON. */
  source(node: number): string {
    return this.tree.embedding(node) ? this.tree.value(node) : this.tree.text(node);
  }

  children(node: number): Uint32Array {
    const all = this.tree.children(node);
    return this.ignored.size > 0 ? all.filter((child) => !this.ignored.has(child)) : all;
  }

  /**
   * Equal values have equal fingerprints, whatever their member order. It only guides the pairing of items, which are
   * then compared in full, so a collision cannot hide a change.
   */
  *fingerprint(root: number, work: Work): Steps<number> {
    const hashes = (this.#hashes ??= new Int32Array(2 * this.tree.size));
    // Children come after their parent, so going backwards has them ready for it.
    for (let node = this.tree.end(root) - 1; hashes[2 * root] === 0; node--) {
      const text = this.tree.isContainer(node) ? undefined : this.#spelling(node);
      for (let lane = 0; lane < 2; lane++)
        hashes[2 * node + lane] =
          (text === undefined
            ? this.#hashChildren(node, lane)
            : hashOf(text, this.tree.kind(node).charCodeAt(0), PRIMES[lane]!)) || 1;
      if (work.isPauseDue(1 + Math.min(text?.length ?? 0, HASHED_CHARACTERS) / 32)) yield;
    }
    return hashes[2 * root]! * 2 ** 21 + (hashes[2 * root + 1]! >>> 11);
  }

  #spelling(node: number): string {
    const value = this.tree.value(node);
    return this.tree.kind(node) === 'number' && /[.eE]/.test(value) ? String(Number(value)) : value;
  }

  #hashChildren(node: number, lane: number): number {
    const { tree } = this;
    const prime = PRIMES[lane]!;
    const isArray = tree.kind(node) === 'array';
    let hash = isArray ? 2 : 3;
    for (let child = node + 1; child < tree.end(node); child = tree.end(child)) {
      const own = this.#hashes![2 * child + lane]!;
      if (this.ignored.has(child)) continue;
      if (isArray) hash = mix(hash + 1, own, prime);
      else hash = (hash + hashOf(tree.key(child) as string, own, prime)) | 0;
    }
    return mix(hash, 1, prime);
  }

  /** The sources of its first children, by key. A leaf stands for itself. */
  #sample(node: number): Map<string | number, string> {
    const { tree } = this;
    if (!tree.isContainer(node)) return new Map([['', tree.text(node)]]);
    const sample = new Map<string | number, string>();
    let child = node + 1;
    for (let left = Math.min(tree.count(node), LIKENESS_CHILDREN); left > 0; left--, child = tree.end(child))
      if (!this.ignored.has(child)) sample.set(tree.key(child), this.source(child));
    return sample;
  }

  /** From 0 to 1: the share of their members that are the same. Those that are only alike count for little. */
  likeness(node: number, other: Operand, otherNode: number): number {
    const [ours, theirs] = [this.#sample(node), other.#sample(otherNode)];
    let score = 0;
    for (const [key, text] of ours)
      score += text === theirs.get(key) ? 1 : 0.4 * textLikeness(text, theirs.get(key) ?? '');
    return score / Math.max(ours.size, theirs.size, 1);
  }
}
