import { useActions } from '../../state/actions';
import { askForNewCapture, openFiles } from '../../state/captures';
import { useHasConnected } from '../../state/engine/queries';
import { openPopover } from '../../ui/screen-controls';

function pickFiles(): void {
  const picker = document.createElement('input');
  picker.type = 'file';
  picker.onchange = () => void openFiles(picker.files);
  picker.click();
}

export function useCaptureActions(): void {
  const isDisabled = !useHasConnected();
  useActions('Capture', [
    { title: 'Export…', keys: 'Shift+E', isDisabled, run: () => openPopover('Export', 'main') },
    { title: 'Open a file…', keys: 'Mod+O', run: pickFiles },
    { title: 'List the captures…', keys: 'Shift+L', run: () => openPopover('Captures', 'main') },
    { title: 'New capture', isDisabled, run: askForNewCapture },
  ]);
}
