import { useActions } from '../../state/actions';
import { changeCapture, openFile } from '../../state/captures';
import { workspace } from '../../state/engine';
import { useConnections } from '../../state/queries';
import { openPopover } from '../../ui/screen-controls';

function pickFiles(): void {
  const picker = document.createElement('input');
  picker.type = 'file';
  // Each failure shows by itself.
  picker.onchange = () => void Promise.allSettled(Array.from(picker.files ?? [], openFile));
  picker.click();
}

export function useCaptureActions(): void {
  const isDisabled = useConnections().length === 0;
  useActions('Capture', [
    { title: 'Export…', keys: 'Shift+E', isDisabled, run: () => openPopover('Export', 'main') },
    { title: 'Open a file…', keys: 'Mod+O', run: pickFiles },
    { title: 'List the captures…', keys: 'Shift+L', run: () => openPopover('Captures', 'main') },
    { title: 'New capture', isDisabled, run: () => changeCapture(() => workspace.startNew()) },
  ]);
}
