import { isMasked, NUMBER_STAND_IN } from '../../../capture/masking/stand-ins';
import type { Dialect } from '../../../json-schema/keywords';
import { SchemaValidator } from '../../../json-schema/validator';
import type { Json } from '../../../json/json';
import type { JsonObject } from '../../../json/values';
import { nameOf, type ShapeFault } from '../../../model/checks/shape-faults';
import { oneLine } from '../../../model/phrases';
import { JUNE_2025 } from '../../revisions';

/** The fault, or why the value could not be checked. Undefined if it fits. */
type Verdict = ShapeFault | { doubt: string } | undefined;

/** A larger message may take more work to validate, up to a few tenths of a second. */
const budgetFor = (size: number): number => Math.min(100_000 + 100 * size, 2_000_000);

/** A masked string, a masked number, or more digits than a double keeps. */
const INEXACT = /MASKED-\d|"\*+\d*\**"|\b0 +[,}\]]|(?<![.\d])\d{16}/;

const isInexact = ({ text }: Json): boolean =>
  INEXACT.test(text) || isMasked(text) || text === NUMBER_STAND_IN;

const BREAKS = 'The result breaks the tool’s outputSchema';

const DOUBTS = {
  dialect: 'An outputSchema is in a dialect that Wirelens does not know.',
  partial: 'Only part of an outputSchema was applied: the rest is remote, malformed or could take too long.',
  costly: 'A result could take too long to check against its outputSchema.',
  inexact: 'A value that may break an outputSchema is masked, or has too many digits to compare.',
};

/** A tool's outputSchema. It blames a result only for what is certain, and cannot hang the engine. */
export class OutputSchema {
  readonly #validators: SchemaValidator[];

  constructor(source: JsonObject, revision: string) {
    // 2025-06-18 names no default, so a value has to break both of the dialects then in use.
    const defaults: Dialect[] =
      revision === JUNE_2025 && typeof source.$schema !== 'string' ? [2020, 7] : [2020];
    this.#validators = defaults.map((defaultDialect) => new SchemaValidator(source, { defaultDialect }));
  }

  /** `size` is that of the message that holds the content. */
  check(content: Json, size: number): Verdict {
    let verdict: Verdict;
    for (const validator of this.#validators) {
      verdict = verdictOf(validator, content, size);
      if (!verdict || 'doubt' in verdict) break;
    }
    return verdict;
  }
}

function verdictOf(validator: SchemaValidator, content: Json, size: number): Verdict {
  const { violations, doubt } = validator.validate(content, budgetFor(size));
  const inexact = new Set<Json>();
  for (const { at, complaint, restsOn } of violations) {
    if (restsOn && (inexact.has(restsOn) || isInexact(restsOn))) inexact.add(restsOn);
    else return { at, message: `${BREAKS}: ${nameOf(at)} ${oneLine(complaint, 100)}.` };
  }
  if (inexact.size > 0) return { doubt: DOUBTS.inexact };
  return doubt && { doubt: DOUBTS[doubt] };
}
