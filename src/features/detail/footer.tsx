import type { ReactElement } from 'react';
import type { RowContext } from '../../core/engine/detail';
import { engine } from '../../state/engine';
import { revealRow } from '../../state/view';
import { Button } from '../../ui/button';
import { CopyButton } from '../../ui/copy-button';
import styles from './detail.module.css';

const DOWNLOAD_LIFETIME_MS = 60_000;

export function Footer({ context, isJson }: { context: RowContext; isJson: boolean }): ReactElement {
  const { row } = context.row;

  async function save(): Promise<void> {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(
      new Blob([await engine.wholeText(row)], { type: 'application/octet-stream' }),
    );
    link.download = `row-${row + 1}.${isJson ? 'json' : 'txt'}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME_MS);
  }

  return (
    <div className={styles.footer}>
      <CopyButton text={() => engine.wholeText(row)} />
      <Button onClick={() => void save()}>Save</Button>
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
    </div>
  );
}
