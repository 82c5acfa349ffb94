import type { ReactElement } from 'react';
import { numberText } from '../format/units';
import { SCROLLABLE } from '../keyboard/conventions';
import type { JsonEditorProps } from './json-editor-props';
import styles from './json-editor.module.css';

/** Laying out megabytes of text at once would freeze the page. */
const MAX_PREVIEW_LENGTH = 100_000;

/** Shown until Monaco has loaded, and permanently if it cannot load. */
export function PlainEditor({ value, onChange, label }: JsonEditorProps): ReactElement {
  if (!onChange) {
    const omitted = value.length - MAX_PREVIEW_LENGTH;
    return (
      <pre className={styles.plain} {...SCROLLABLE}>
        {value.slice(0, MAX_PREVIEW_LENGTH)}
        {omitted > 0 && `\n… and ${numberText(omitted)} more characters`}
      </pre>
    );
  }

  return (
    <textarea
      className={styles.plain}
      aria-label={label}
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
