import { GitCompareArrows } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import { compareRow } from '../../state/compare';
import { maskedCopy, sayWhatWasLeftOut } from '../../state/copy';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { revealRow } from '../../state/view';
import { Button } from '../../ui/controls/button';
import { CopyButton } from '../../ui/controls/copy-button';
import { download } from '../../ui/files-and-clipboard';
import { Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';
import { RequestMenu } from './request-menu';

export function Footer({
  context,
  payload,
}: {
  context: RowContext;
  payload: PayloadView | null;
}): ReactElement {
  const { row } = context.row;
  const { run, error } = useRunner();

  async function save(): Promise<void> {
    const { file, leftOut } = await engine.maskedFile(row);
    download(file, `row-${row + 1}.${payload?.isJson ? 'json' : 'txt'}`);
    sayWhatWasLeftOut('Saved the payload', leftOut);
  }

  return (
    <div className={styles.footer}>
      {payload?.text && <CopyButton text={() => maskedCopy(row, 'payload')} />}
      {payload?.text && <Button onClick={() => run(save)}>Save</Button>}
      {context.exchange && <RequestMenu row={row} exchange={context.exchange} run={run} />}
      {payload?.text && (
        <Button aria-label="Compare" title="Compare with another row" onClick={() => compareRow(row)}>
          <GitCompareArrows size={13} />
        </Button>
      )}
      <span />
      {context.links.map(({ relation, row: link }) => (
        <Button
          key={relation}
          variant="quiet"
          title={`${link.label} ${link.summary}`}
          onClick={() => revealRow(link.row)}
        >
          {relation} {link.row < row ? '↑' : '↓'}
        </Button>
      ))}
      <Problem>{error}</Problem>
    </div>
  );
}
