import { validate } from '@cfworker/json-schema';
import { isMasked, NUMBER_STAND_IN } from '../../../capture/masking/stand-ins';
import { isAffordable } from '../../../json-schema/cost';
import { dialectNamed, type Dialect } from '../../../json-schema/keywords';
import { SchemaCopy } from '../../../json-schema/schema-copy';
import { violationsIn } from '../../../json-schema/violations';
import type { Json } from '../../../json/json';
import type { JsonObject } from '../../../json/values';
import type { ShapeFault } from '../../../model/checks/shape-faults';
import { JUNE_2025 } from '../schema/shapes/era';

/** Nothing if the value fits. */
export type Verdict = ShapeFault | { doubt: string } | undefined;

/** A larger message is given longer, up to a few tenths of a second. */
const budgetFor = (size: number): number => Math.min(100_000 + 100 * size, 2_000_000);

/** A masked string, a masked number, or more digits than a double keeps. */
const BLURRED = /MASKED-\d|"\*+\d*\**"|\b0 +[,}\]]|(?<![.\d])\d{16}/;

const isBlurred = (text: string): boolean => BLURRED.test(text) || isMasked(text) || text === NUMBER_STAND_IN;

const DOUBTS = {
  dialect: 'An outputSchema is in a dialect that Wirelens does not know.',
  partial: 'Only part of an outputSchema was applied: the rest is remote, malformed or could take too long.',
  costly: 'A result could take too long to check against its outputSchema.',
  blurred: 'A value that may break an outputSchema is masked, or has too many digits to compare.',
};

/** A tool's outputSchema, applied so that it can neither hang the engine nor reach the network. */
export class OutputSchema {
  readonly #source: JsonObject;
  readonly #dialects: Dialect[];
  readonly #copies = new Map<string, SchemaCopy>();

  constructor(source: JsonObject, revision: string) {
    this.#source = source;
    // 2025-06-18 names no default, so a value has to break both of the dialects then in use.
    const defaults: Dialect[] = revision === JUNE_2025 ? [2020, 7] : [2020];
    this.#dialects =
      typeof source.$schema === 'string' ? [dialectNamed(source.$schema) ?? []].flat() : defaults;
  }

  /** `size` is that of the message that holds the content. */
  judge(content: Json, size: number): Verdict {
    if (content.plain === undefined) return { doubt: DOUBTS.costly };
    let verdict: Verdict = { doubt: DOUBTS.dialect };
    for (const dialect of this.#dialects) {
      verdict = this.#apply(content, dialect, 'exact', size);
      if (verdict && 'doubt' in verdict && verdict.doubt !== DOUBTS.blurred)
        verdict = this.#apply(content, dialect, 'loose', size);
      if (!verdict || 'doubt' in verdict) break;
    }
    return verdict;
  }

  #apply(content: Json, dialect: Dialect, manner: 'exact' | 'loose', size: number): Verdict {
    try {
      const key = `${dialect} ${manner}`;
      const copy = this.#copies.get(key) ?? new SchemaCopy(this.#source, dialect, manner);
      this.#copies.set(key, copy);
      const { root, isWhole } = copy;
      if (manner === 'exact' && !isWhole) return { doubt: DOUBTS.partial };
      if (!isAffordable(root, content.value, budgetFor(size))) return { doubt: DOUBTS.costly };

      const { valid, errors } = validate(content.value, root, dialect === 4 ? '4' : '2020-12', {}, false);
      if (valid) return isWhole ? undefined : { doubt: DOUBTS.partial };
      const doubted = new Set<Json>();
      for (const { at, message, evidence } of violationsIn(errors, root, content)) {
        if (!evidence || !(doubted.has(evidence) || isBlurred(evidence.text))) return { at, message };
        doubted.add(evidence);
      }
      return { doubt: DOUBTS.blurred };
    } catch {
      // A pattern that JavaScript cannot compile, or a pointer that cannot be encoded or decoded.
      return { doubt: DOUBTS.partial };
    }
  }
}
