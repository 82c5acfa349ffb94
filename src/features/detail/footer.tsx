import { ChevronDown, GitCompareArrows } from 'lucide-react';
import type { ReactElement } from 'react';
import type { PayloadView, RowContext } from '../../core/engine/rows/detail';
import { useRunner } from '../../state/engine/use-runner';
import { revealRow } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { CommandMenu } from '../../ui/commands/command-menu';
import type { CommandId } from '../../ui/commands/definitions';
import { Button } from '../../ui/controls/button';
import { useCopyFeedback } from '../../ui/controls/copy-button';
import { Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';
import { featuresOf } from './use-row-commands';

const RESENDING: CommandId[] = ['row.resend', 'row.edit', 'row.editBytes'];
const SNIPPETS: CommandId[] = [
  'row.curl',
  'row.fetch',
  'row.curlWithCredentials',
  'row.fetchWithCredentials',
];

interface FooterProps {
  context: RowContext;
  payload: PayloadView | null;
}

/** The buttons that act on the selected row, and the links to its related rows. */
export function Footer({ context, payload }: FooterProps): ReactElement {
  const { row } = context.row;
  const has = featuresOf(context, payload);
  const { run, error } = useRunner();
  const { feedback, track } = useCopyFeedback();
  const reuse: CommandId[] = [
    ...(has.resendable ? RESENDING : []),
    ...(has.httpRequest ? SNIPPETS : []),
    'row.copyWithSecrets',
  ];

  return (
    <div className={styles.footer}>
      {has.payload && (
        <>
          <CommandButton command="row.copy" runWith={track}>
            {feedback ?? 'Copy'}
          </CommandButton>
          <CommandButton command="row.save" runWith={run}>
            Save
          </CommandButton>
        </>
      )}
      <CommandMenu
        commands={reuse}
        runWith={run}
        trigger={
          <Button>
            Reuse
            <ChevronDown size={12} />
          </Button>
        }
      />
      {has.payload && <CommandButton command="compare.row" icon={GitCompareArrows} aria-label="Compare" />}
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
