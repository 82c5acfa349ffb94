import { useActions } from '../../state/actions';
import { useConnections } from '../../state/engine/queries';
import { control, find, whenShown } from '../../ui/screen-controls';

const AUDIT = 'section[aria-label="Audit"]';

/** Goes as far as the list of probes. Sending them is a step of its own. */
async function showProbes(): Promise<void> {
  control('Audit', '[aria-label="Overview"]')?.click();
  const audit = await whenShown(() => find(AUDIT));
  control('Audit again…', AUDIT)?.click();
  audit.tabIndex = -1;
  audit.focus();
}

export function useAuditActions(): void {
  const isDisabled = !useConnections().some(({ identity }) => identity);
  useActions('Audit', [
    { title: 'Run the audit…', keys: 'a', isDisabled, run: showProbes },
    {
      title: 'Export the report as Markdown',
      isDisabled,
      async run() {
        control('Audit', '[aria-label="Overview"]')?.click();
        (await whenShown(() => control('Export as Markdown', AUDIT))).click();
      },
    },
  ]);
}
