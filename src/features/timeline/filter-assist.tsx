import type { ReactElement } from 'react';
import type { Completions, FilterFault } from '../../core/engine/rows/filter-help';
import styles from './filter-assist.module.css';

interface FilterAssistProps {
  id: string;
  text: string;
  /** How far the filter box is scrolled, since the underline must lie on its text. */
  scrollLeft: number;
  fault: FilterFault | undefined;
  options: Completions['options'];
  active: number | undefined;
  onPick: (index: number) => void;
}

function keepInView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Marks a filter's mistake and offers completions. It lies over the rows, so that they never move. */
export function FilterAssist(props: FilterAssistProps): ReactElement {
  const { id, text, scrollLeft, fault, options, active, onPick } = props;
  return (
    <>
      {fault && options.length === 0 && (
        <div aria-hidden className={styles.mirror}>
          <span style={{ marginLeft: -scrollLeft }}>
            {text.slice(0, fault.start)}
            <mark>{text.slice(fault.start, fault.end)}</mark>
          </span>
        </div>
      )}
      <div className={styles.panel}>
        {fault && (
          <p
            role="status"
            id={`${id}-fault`}
            className={styles.fault}
            data-quiet={options.length > 0 || undefined}
          >
            Column {fault.start + 1}: {fault.message}
          </p>
        )}
        {options.length > 0 && (
          <div
            id={`${id}-options`}
            role="listbox"
            aria-label="Completions"
            tabIndex={-1}
            className={styles.options}
            onMouseDown={(event) => event.preventDefault()}
          >
            {options.map((option, index) => (
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the box holds the focus and takes the keys
              <div
                key={index}
                id={`${id}-${index}`}
                ref={index === active ? keepInView : undefined}
                role="option"
                aria-selected={index === active}
                onClick={() => onPick(index)}
              >
                <code>{option.text}</code> <span>{option.hint}</span>
                {index === (active ?? 0) && <kbd aria-hidden>Tab</kbd>}
              </div>
            ))}
          </div>
        )}
      </div>
    </>
  );
}
