import type { ReactElement } from 'react';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import { parsePath } from '../../core/json/path';
import type { Finding } from '../../core/model/checks/findings';
import { byteSize, counted } from '../../core/model/phrases';
import { revealRow } from '../../state/view';
import { Badge } from '../../ui/format/badges';
import { Facts, type Fact } from '../../ui/format/facts';
import { PartList } from '../../ui/format/part-list';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';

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
        <JsonEditor label="JSON of the selected row" value={text} underlines={underlines} />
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

/** Shown for a row without a payload: what happened, and its related rows. */
export function RowSummary({ context: { row, action, links } }: { context: RowContext }): ReactElement {
  const related = links.map(({ relation, row: link }): Fact => [
    relation,
    <button key={link.row} type="button" className={styles.link} onClick={() => revealRow(link.row)}>
      <code>{link.label}</code> {link.summary}
    </button>,
  ]);
  const outcome = action && (
    <>
      <Badge word={action.outcome} /> {action.detail}
    </>
  );
  return (
    <div className={styles.body} {...SCROLLABLE}>
      <h3>{row.label}</h3>
      <p>{row.summary || 'It has no body.'}</p>
      <Facts facts={[['Connection', row.connectionName], ['Outcome', outcome], ...related]} />
    </div>
  );
}
