import { validate } from '@cfworker/json-schema';
import type { Json } from '../json/json';
import { asObject, asString } from '../json/values';
import { isAffordable } from './cost';
import { dialectNamed, type Dialect } from './keywords';
import { SchemaCopy } from './schema-copy';
import { violationsIn, type Violation } from './violations';

/** Why a value could not be checked in full: an unknown `$schema`, a part that cannot be applied, or the budget. */
type Doubt = 'dialect' | 'partial' | 'costly';

/** The violations are certain even where there is a doubt, which only says that there may be more. */
interface Validation {
  violations: Violation[];
  doubt?: Doubt | undefined;
}

interface ValidatorOptions {
  /** For a schema without `$schema`. */
  defaultDialect?: Dialect;
  /**
   * For a form, which only warns, and so applies whatever the schema's author seems to have meant: `format`, the
   * keywords of other dialects, an unknown `$schema`, and references by `$id` or `$anchor`. It takes no budget.
   */
  isLenient?: boolean;
}

/** Applies a server's JSON Schema, for forms and checks alike. It never throws, and follows no remote `$ref`. */
export class SchemaValidator {
  readonly #source: unknown;
  readonly #dialect: Dialect | undefined;
  readonly #isLenient: boolean;
  readonly #copies: { exact?: SchemaCopy; loose?: SchemaCopy } = {};

  constructor(source: unknown, { defaultDialect = 2020, isLenient = false }: ValidatorOptions = {}) {
    const named = asString(asObject(source).$schema);
    this.#source = source;
    this.#dialect =
      named === undefined
        ? defaultDialect
        : (dialectNamed(named) ?? (isLenient ? defaultDialect : undefined));
    this.#isLenient = isLenient;
  }

  /** Without a budget (see cost.ts) a pattern may run for ever, so leave it out only in a worker that can be ended. */
  validate(value: Json, budget?: number): Validation {
    if (!this.#dialect) return { violations: [], doubt: 'dialect' };
    if (value.plain === undefined) return { violations: [], doubt: 'costly' };
    const exact = this.#apply('exact', this.#dialect, value, budget);
    return exact.doubt ? this.#apply('loose', this.#dialect, value, budget) : exact;
  }

  #apply(manner: 'exact' | 'loose', dialect: Dialect, value: Json, budget: number | undefined): Validation {
    const options = { dialect, isLoose: manner === 'loose', isLenient: this.#isLenient };
    try {
      const { root, isWhole } = (this.#copies[manner] ??= new SchemaCopy(this.#source, options));
      if (manner === 'exact' && !isWhole && !this.#isLenient) return { violations: [], doubt: 'partial' };
      if (budget !== undefined && !isAffordable(root, value.value, budget))
        return { violations: [], doubt: 'costly' };
      const { errors } = validate(value.value, root, dialect === 4 ? '4' : '2020-12', {}, false);
      return {
        violations: violationsIn(errors, root, value),
        doubt: isWhole || manner === 'exact' ? undefined : 'partial',
      };
    } catch {
      // A part that was left out, a pattern that does not compile, a `$ref` to itself, or a key that fits no pointer.
      return { violations: [], doubt: 'partial' };
    }
  }
}
