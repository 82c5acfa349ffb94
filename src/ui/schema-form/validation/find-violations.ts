import { SchemaValidator, type Doubt } from '../../../core/json-schema/validator';
import { Json } from '../../../core/json/json';
import { pathText } from '../../../core/json/path';
import { clip } from '../../../core/model/phrases';

const MAX_LINE_LENGTH = 160;

const DOUBTS: Record<Doubt, string> = {
  dialect: 'Not checked, as the schema’s $schema names a dialect that Wirelens does not know.',
  partial: 'Not checked in full, as part of the schema is remote or malformed.',
  costly: 'Not checked, as the value is nested too deeply.',
};

/**
 * How JSON text breaks a schema, in lines such as "order.lines[0].qty: must be at least 1".
 * A pattern can make this run for ever, so call it in a worker.
 */
export function findViolations(schema: unknown, value: string): string[] {
  const { violations, doubt } = new SchemaValidator(schema, { checksFormats: true }).validate(
    Json.parse(value),
  );
  const lines = violations.map(({ at, complaint }) =>
    clip(`${pathText(at.path) || 'The value'}: ${complaint}`, MAX_LINE_LENGTH),
  );
  return [...new Set(lines), ...(doubt ? [DOUBTS[doubt]] : [])];
}
