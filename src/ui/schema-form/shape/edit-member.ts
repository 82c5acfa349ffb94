import { withMembers } from '../../../core/json/text';
import type { ShapeOf } from './shape';
import { blankValue } from './starting-values';

interface MemberEdit {
  key: string;
  value: string | undefined;
  /** Whether the object itself may be left out. */
  optional: boolean;
}

/** An object after an edit. Typing in an absent one creates it, and clearing its last entry undoes that. */
export function editMember(
  shape: ShapeOf<'object'>,
  object: string | undefined,
  { key, value, optional }: MemberEdit,
): string | undefined {
  const blank = blankValue(shape) ?? '{}';
  const edited = withMembers(object ?? blank, { [key]: value });
  const wasCleared = value === undefined || value === '""';
  return optional && wasCleared && edited === blank ? undefined : edited;
}
