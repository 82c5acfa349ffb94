import { Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { parseJson } from '../../../core/json/parse';
import { compact, prettyPrint } from '../../../core/json/text';
import { fits } from '../shape/fits';
import { someValue } from '../shape/starting-values';
import { emptyLabel } from '../shape/wording';
import { asTyped, holdsUnparsed, unparsed } from '../unparsed';
import { Chip, ValueChips } from './chips';
import type { ControlProps } from './control-props';
import { TextBox } from './text-box';

interface JsonControlProps extends ControlProps {
  draft: string | undefined;
  onDraft: (draft: string | undefined, value: string | undefined) => void;
}

/** A value typed as JSON text. Numbers are too, which is how they keep their digits. */
export function JsonControl({ draft, onDraft, ...props }: JsonControlProps): ReactElement {
  const { shape, value, onChange, presence, ids } = props;
  const isNumber = shape.kind === 'number';
  const isEmpty = value === undefined || (value === 'null' && shape.nullable);

  function problemWith(text: string): string | undefined {
    if (text.trim() === '') return presence === 'fixed' ? 'Enter a value, or remove this one.' : undefined;
    const parsed = parseJson(text);
    if (parsed.ok) return undefined;
    return isNumber ? 'Not a JSON number.' : `Not JSON: ${parsed.problem}.`;
  }

  function set(next: string | undefined, text?: string): void {
    onDraft(text, next);
    onChange(next);
  }

  const shown = draft ?? (isEmpty ? '' : asTyped(prettyPrint(value)));
  const problem = holdsUnparsed(value ?? '') ? problemWith(shown) : undefined;
  const hasOwnControl = !isNumber && shape.kind !== 'json';
  return (
    <TextBox
      ids={ids}
      holds={isNumber ? 'number' : 'json'}
      required={presence === 'required'}
      text={shown}
      placeholder={isEmpty ? emptyLabel(shape, value) : undefined}
      problem={problem}
      onText={(text) => set(problemWith(text) ? unparsed(text) : compact(text) || undefined, text)}
    >
      <ValueChips
        {...props}
        onChange={(next) => set(next ?? (presence === 'fixed' ? someValue(shape) : next))}
      >
        {hasOwnControl && !problem && fits(shape, value) && (
          <Chip name="Back to form" field={ids.label} onClick={() => onDraft(undefined, value)}>
            <Undo2 size={13} />
          </Chip>
        )}
      </ValueChips>
    </TextBox>
  );
}
