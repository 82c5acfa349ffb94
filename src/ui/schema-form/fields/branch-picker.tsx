import { Fragment, type ReactElement, type ReactNode } from 'react';
import { branchLabel, likeliestBranch, moveToBranch } from '../shape/branches';
import type { Shape } from '../shape/shape';
import { blankValue, someValue } from '../shape/starting-values';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';
import { useFieldDraft } from './use-field-draft';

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
