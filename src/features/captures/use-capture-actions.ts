import { useActions } from '../../state/actions';
import { changeCapture, openFile } from '../../state/captures';
import { workspace } from '../../state/engine';
import { useConnections } from '../../state/queries';
import { control } from '../../ui/screen-controls';

function pickFiles(): void {
  const picker = document.createElement('input');
  picker.type = 'file';
  // Each failure shows by itself.
  picker.onchange = () => void Promise.allSettled(Array.from(picker.files ?? [], openFile));
  picker.click();
}

const open = (name: string): void => control(name, 'main')?.click();

export function useCaptureActions(): void {
  const isDisabled = useConnections().length === 0;
  useActions('Capture', [
    { title: 'Export…', keys: 'Shift+E', isDisabled, run: () => open('Export') },
    { title: 'Open a file…', keys: 'Mod+O', run: pickFiles },
    { title: 'List the captures…', keys: 'Shift+L', run: () => open('Captures') },
    { title: 'New capture', isDisabled, run: () => changeCapture(() => workspace.startNew()) },
  ]);
}
