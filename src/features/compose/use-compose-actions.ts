import { useActions } from '../../state/actions';
import { useActiveConnection } from '../../state/engine/queries';
import { say } from '../../state/palette';
import { control, openPopover } from '../../ui/screen-controls';

const COMPOSER = 'form[aria-label="Composer"]';

function press(name: string, within = COMPOSER): void {
  const button = control(name, within);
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
      run: () => press(view, `${COMPOSER} [role="tablist"]`),
    })),
    { title: 'Saved and recent inputs…', isDisabled, run: () => openPopover('Saved', COMPOSER) },
  ]);
}
