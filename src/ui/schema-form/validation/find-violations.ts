import { Validator, type OutputUnit, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import { withWrittenDigits } from '../../../core/json-schema/digits';
import { asObject, asString, parseBare } from '../../../core/json/values';
import { describeViolation } from './describe-violation';
import { rootCauses } from './root-causes';

const MAX_ERRORS = 500;

/** How JSON text breaks a schema, a line for each way. A pattern can make this run for ever: use a worker. */
export function findViolations(schema: unknown, value: string): string[] {
  try {
    const validator = new Validator(schemaOf(schema), draftOf(schema), false);
    const errors: OutputUnit[] = validator.validate(parseBare(value)).errors.slice(0, MAX_ERRORS);
    const lines = rootCauses(errors).map((unit) =>
      describeViolation({ ...unit, error: withWrittenDigits(unit.error, schema) }),
    );
    return [...new Set(lines)];
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return [`Not checked, as the schema cannot be applied: ${reason.split(/ {2}|\n/, 1).join('')}`];
  }
}

/** A copy, as the validator writes on its schema. */
const schemaOf = (schema: unknown): Schema | boolean =>
  typeof schema === 'boolean' ? schema : structuredClone(asObject(schema));

/** Draft 4 alone gives a keyword another meaning: its exclusive bounds are flags. */
const draftOf = (schema: unknown): SchemaDraft =>
  asString(asObject(schema).$schema)?.includes('draft-04') ? '4' : '2020-12';
