import { validate } from '@cfworker/json-schema';
import type { Json } from '../json/json';
import { asObject, asString } from '../json/values';
import { isAffordable } from './cost';
import { dialectNamed, type Dialect } from './keywords';
import { SchemaCopy } from './schema-copy';
import { violationsIn, type Violation } from './violations';

/** Why a value could not be checked in full: an unknown `$schema`, a part that cannot be applied, or the budget. */
export type Doubt = 'dialect' | 'partial' | 'costly';

/** The violations are certain even where there is a doubt, which only says that there may be more. */
interface Validation {
  violations: Violation[];
  doubt?: Doubt | undefined;
}

interface ValidatorOptions {
  /** For a schema without `$schema`. */
  defaultDialect?: Dialect;
  /** JSON Schema makes `format` an annotation, which cannot be broken. A form warns of it all the same. */
  checksFormats?: boolean;
}

/** Applies a server's JSON Schema, for forms and checks alike. It never throws, and follows no remote `$ref`. */
export class SchemaValidator {
  readonly #source: unknown;
  readonly #dialect: Dialect | undefined;
  readonly #checksFormats: boolean;
  readonly #copies: { exact?: SchemaCopy; loose?: SchemaCopy } = {};

  constructor(source: unknown, { defaultDialect = 2020, checksFormats = false }: ValidatorOptions = {}) {
    const named = asString(asObject(source).$schema);
    this.#source = source;
    this.#dialect = named === undefined ? defaultDialect : dialectNamed(named);
    this.#checksFormats = checksFormats;
  }

  /** Without a budget (see cost.ts) a pattern may run for ever, so leave it out only in a worker that can be ended. */
  validate(value: Json, budget?: number): Validation {
    if (!this.#dialect) return { violations: [], doubt: 'dialect' };
    if (value.plain === undefined) return { violations: [], doubt: 'costly' };
    const exact = this.#apply('exact', this.#dialect, value, budget);
    return exact.doubt ? this.#apply('loose', this.#dialect, value, budget) : exact;
  }

  #apply(manner: 'exact' | 'loose', dialect: Dialect, value: Json, budget: number | undefined): Validation {
    const options = { dialect, isLoose: manner === 'loose', checksFormats: this.#checksFormats };
    try {
      const { root, isWhole } = (this.#copies[manner] ??= new SchemaCopy(this.#source, options));
      if (manner === 'exact' && !isWhole) return { violations: [], doubt: 'partial' };
      if (budget !== undefined && !isAffordable(root, value.value, budget))
        return { violations: [], doubt: 'costly' };
      const { errors } = validate(value.value, root, dialect === 4 ? '4' : '2020-12', {}, false);
      return { violations: violationsIn(errors, root, value), doubt: isWhole ? undefined : 'partial' };
    } catch {
      // A pattern that JavaScript cannot compile, a `$ref` to itself, or a key that cannot be put in a pointer.
      return { violations: [], doubt: 'partial' };
    }
  }
}
