import { type ReactElement } from 'react';
import { useTotals } from '../../state/engine/queries';
import { useMocks } from '../../state/mocks/store';
import { useCommandHandlers } from '../../ui/commands/registry';
import { onDemand } from '../../ui/layout/on-demand';

const MockBanner = onDemand(async () => (await import('./mock-banner')).MockBanner);
const actions = () => import('../../state/mocks/actions');

function pickFile(): void {
  const picker = Object.assign(document.createElement('input'), { type: 'file' });
  picker.onchange = async () => picker.files?.[0] && (await actions()).mockFile(picker.files[0]);
  picker.click();
}

/** Handles the commands that start a mock, and shows its banner once there is one. */
export function MockSlot(): ReactElement | false {
  const isInUse = useMocks(({ served, offered, starting }) => served.length > 0 || !!offered || !!starting);
  useCommandHandlers({
    'capture.mock': { isDisabled: !useTotals()?.rows, run: async () => (await actions()).mockOpenCapture() },
    'capture.mockFile': { run: () => pickFile() },
  });
  return isInUse && <MockBanner />;
}
