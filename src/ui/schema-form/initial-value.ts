import { prettyPrint } from '../../core/json/text';
import { readShape } from './shape/read-shape';
import { blankValue } from './shape/starting-values';

/** The JSON text of the object that a form starts with: what is required and, if asked for, the defaults. */
export function initialValue(schema: unknown, { withDefaults }: { withDefaults: boolean }): string {
  const value = blankValue(readShape(schema), withDefaults);
  return value?.startsWith('{') ? prettyPrint(value) : '{}';
}
