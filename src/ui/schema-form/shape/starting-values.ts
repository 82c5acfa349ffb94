import { objectText, type Member } from '../../../core/json/text';
import { constantOf, type Property, type Shape } from './shape';

/** What a shape holds before anything is entered. A number or a choice has no blank: it waits for the user. */
export function blankValue(shape: Shape, withDefaults = false): string | undefined {
  switch (shape.kind) {
    case 'string':
      return '""';
    case 'number':
      return undefined;
    case 'choice':
      return constantOf(shape);
    case 'array':
    case 'checklist':
      return '[]';
    case 'object':
      return objectText(shape.properties.flatMap((property) => startingMember(property, withDefaults)));
    case 'union':
      return blankValue(shape.branches[0]!, withDefaults);
    case 'json':
      return shape.empty;
  }
}

function startingMember({ key, required, shape }: Property, withDefaults: boolean): Member[] {
  if (!required && !withDefaults) return [];
  const value = shape.defaultValue ?? (required ? blankValue(shape, withDefaults) : undefined);
  return value === undefined ? [] : [[key, value]];
}

/** Some value of the shape, for a place that cannot stay empty, such as an array's new item. */
export function someValue(shape: Shape): string {
  if (shape.kind === 'union') return someValue(shape.branches[0]!);
  if (shape.kind === 'choice') return shape.options[0]!.value;
  return blankValue(shape) ?? (shape.kind === 'number' ? '0' : 'null');
}
