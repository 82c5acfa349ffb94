import { ChevronRight, Plus } from 'lucide-react';
import { Fragment, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { arrayText, elementsOf, membersOf } from '../../../core/json/text';
import { Button } from '../../controls/button';
import { branchLabel, likeliestBranch, moveToBranch } from '../shape/branches';
import { editMember } from '../shape/edit-member';
import { ANY, fieldCount, type Shape } from '../shape/shape';
import { blankValue, someValue } from '../shape/starting-values';
import { emptyLabel } from '../shape/wording';
import { ValueChips } from './chips';
import type { ContainerProps, ControlProps } from './control-props';
import styles from './fields.module.css';
import { useFieldDraft } from './use-field-draft';

/** An object with more fields than this starts folded. The limit is lower for an optional one that has no value. */
const MAX_UNFOLDED = { absent: 12, present: 150 };

export function ObjectControl({ Field, ...props }: ContainerProps<'object'>): ReactElement {
  const { shape, value, ids } = props;
  const isSmall = fieldCount(shape) <= MAX_UNFOLDED[value === undefined ? 'absent' : 'present'];
  // It never folds again, or clearing the last entry would take the field from under the cursor.
  const [isOpen, setOpen] = useState(isSmall);
  if (isSmall && !isOpen) setOpen(true);

  const unfold = (
    <Button variant="quiet" aria-describedby={ids.label} onClick={() => setOpen(true)}>
      <ChevronRight size={13} aria-hidden />
      Show fields
    </Button>
  );

  return (
    <Group {...props} action={!isOpen && unfold}>
      {isOpen && value !== 'null' && <Members {...props} Field={Field} />}
    </Group>
  );
}

const UNDECLARED: Shape = { ...ANY, hint: 'not in schema' };

/** A field for each property of an object, then one for each member that its schema does not mention. */
export function Members(props: Omit<ContainerProps<'object'>, 'ids'>): ReactElement {
  const { Field, shape, value, onChange, presence } = props;
  const members = new Map(membersOf(value ?? ''));
  const declared = new Set(shape.properties.map(({ key }) => key));
  const undeclared = [...members.keys()].filter((key) => !declared.has(key));

  function edit(key: string, member: string | undefined): void {
    onChange(editMember(shape, value, { key, value: member, optional: presence === 'optional' }));
  }

  return (
    <>
      {shape.properties.map((property) => (
        <Field
          key={property.key}
          name={property.key}
          shape={property.shape}
          presence={property.required ? 'required' : 'optional'}
          value={members.get(property.key)}
          onChange={(member) => edit(property.key, member)}
        />
      ))}
      {undeclared.map((key) => (
        <Field
          key={key}
          name={key}
          shape={UNDECLARED}
          presence="fixed"
          value={members.get(key)}
          onChange={(member) => edit(key, member)}
          onRemove={() => edit(key, undefined)}
        />
      ))}
    </>
  );
}

export function ArrayControl({ Field, ...props }: ContainerProps<'array'>): ReactElement {
  const { shape, value, onChange, presence, ids } = props;
  const elements = elementsOf(value ?? '');
  const addButton = useRef<HTMLButtonElement>(null);

  // An item keeps its key when an earlier one is removed, so half-typed text stays with its item.
  const [keptKeys, setKeptKeys] = useState<number[]>([]);
  const firstNewKey = (keptKeys.at(-1) ?? 0) + 1;
  const keys = elements.map((_, index) => keptKeys[index] ?? firstNewKey + index - keptKeys.length);

  function remove(index: number): void {
    const rest = elements.toSpliced(index, 1);
    setKeptKeys(keys.toSpliced(index, 1));
    onChange(rest.length === 0 && presence === 'optional' ? undefined : arrayText(rest));
    addButton.current?.focus({ preventScroll: true });
  }

  const add = (
    <Button
      ref={addButton}
      variant="quiet"
      data-repeatable
      aria-describedby={ids.label}
      onClick={() => onChange(arrayText([...elements, shape.items.defaultValue ?? someValue(shape.items)]))}
    >
      <Plus size={13} aria-hidden />
      Add item
    </Button>
  );

  return (
    <Group {...props} action={add}>
      {elements.map((element, index) => (
        <Field
          key={keys[index]}
          name={`[${index}]`}
          shape={shape.items}
          presence="fixed"
          value={element}
          onChange={(next) => onChange(arrayText(elements.with(index, next ?? someValue(shape.items))))}
          onRemove={() => remove(index)}
        />
      ))}
    </Group>
  );
}

interface GroupProps extends ControlProps {
  action?: ReactNode;
  children: ReactNode;
}

/** The members of an object or the items of an array, above a footer that tells absent, empty and null apart. */
export function Group({ action, children, ...props }: GroupProps): ReactElement {
  const { shape, value, presence, ids } = props;
  const isEmpty = value === undefined || ['null', '{}', '[]'].includes(value);
  const hasFooter = action || isEmpty || shape.nullable || presence === 'optional';
  return (
    <fieldset className={styles.group} aria-labelledby={ids.label} aria-describedby={ids.notes}>
      {children}
      {hasFooter && (
        <div className={styles.footer}>
          {action}
          <span className={styles.vacancy}>{isEmpty && emptyLabel(shape, value)}</span>
          <ValueChips {...props} empty={blankValue(shape)} />
        </div>
      )}
    </fieldset>
  );
}

interface BranchPickerProps extends Omit<ControlProps<'union'>, 'ids'> {
  /** The id of the field's label. The root has none. */
  field?: string;
  children: (branch: Shape, onChange: ControlProps['onChange']) => ReactNode;
}

export function BranchPicker(props: BranchPickerProps): ReactElement {
  const { shape, value, onChange, presence, field, children } = props;
  const { branches, nullable, defaultValue } = shape;
  // A value may suit several branches, so the user's pick stands for as long as they edit in it.
  const [picked, setPicked] = useFieldDraft<number>(value);
  const index = picked !== undefined && picked < branches.length ? picked : likeliestBranch(branches, value);
  const branch = branches[index]!;

  function set(at: number, next: string | undefined): void {
    setPicked(at, next);
    onChange(next);
  }

  function pick(at: number): void {
    const target = branches[at]!;
    const cleared = { optional: undefined, required: blankValue(target), fixed: someValue(target) }[presence];
    set(at, moveToBranch(branches, target, value) ?? cleared);
  }

  return (
    <>
      <select
        className={styles.picker}
        aria-label="Variant"
        aria-describedby={field}
        value={index}
        onChange={({ target }) => pick(target.selectedIndex)}
      >
        {branches.map((option, at) => (
          <option key={at} value={at}>
            {branchLabel(option)}
          </option>
        ))}
      </select>
      {branch.description && <p className={styles.caption}>{branch.description}</p>}
      <Fragment key={index}>
        {children({ ...branch, nullable, defaultValue }, (next) => set(index, next))}
      </Fragment>
    </>
  );
}
