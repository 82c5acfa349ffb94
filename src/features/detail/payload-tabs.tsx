import type { ReactElement } from 'react';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import { parsePath } from '../../core/json/path';
import type { Finding } from '../../core/model/checks/findings';
import { byteSize, counted } from '../../core/model/phrases';
import { PartList } from '../../ui/format/part-list';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';
import { RowSummary } from './row-summary';

export function JsonTab({
  payload: { text, isJson, isCut, problem, raw },
  findings,
}: {
  payload: PayloadView;
  findings: Finding[];
}): ReactElement {
  const underlines = findings.flatMap(({ path, level, message }) =>
    path === undefined ? [] : [{ path: parsePath(path), level, message }],
  );
  return (
    <>
      {(problem || isCut) && (
        <div className={styles.remark}>
          <Problem>{problem}</Problem>
          {isCut && (
            <p>Only the start of {byteSize(raw.size)} is shown. Find, Copy and Save use all of it.</p>
          )}
        </div>
      )}
      {isJson ? (
        <div className={styles.editor}>
          <JsonEditor label="JSON of the selected row" value={text} underlines={underlines} />
        </div>
      ) : (
        <pre className={styles.body} {...SCROLLABLE}>
          {text}
        </pre>
      )}
    </>
  );
}

export function RenderedTab({
  payload,
  context,
}: {
  payload: PayloadView;
  context: RowContext;
}): ReactElement {
  const { parts, omitted } = payload.rendered;
  if (parts.length + omitted === 0) return <RowSummary context={context} />;
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <PartList parts={parts} />
      {omitted > 0 && (
        <p className={styles.muted}>And {counted(omitted, 'more character')}. Save gives all of it.</p>
      )}
    </div>
  );
}
