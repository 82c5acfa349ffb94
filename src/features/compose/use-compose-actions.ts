import { say, useActions } from '../../state/actions';
import { useActiveConnection } from '../../state/queries';
import { control } from '../../ui/screen-controls';

function press(name: string): void {
  const button = control(name, 'form[aria-label="Composer"]');
  if (button) button.click();
  else say(`The composer has no “${name}” now. Pick something in the catalog.`);
}

export function useComposeActions(): void {
  const isDisabled = useActiveConnection()?.isObserved !== false;
  useActions('Compose', [
    { title: 'Send', keys: 'Mod+Enter', isDisabled, run: () => press('Send') },
    ...['Form', 'JSON', 'Wire preview'].map((view) => ({
      title: `Composer: ${view}`,
      isDisabled,
      run: () => press(view),
    })),
    { title: 'Saved and recent inputs…', isDisabled, run: () => press('Saved') },
  ]);
}
