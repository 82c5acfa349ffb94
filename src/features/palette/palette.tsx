import { useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import { useHasConnected } from '../../state/engine/queries';
import { showOverlay, useOverlay, type Overlay } from '../../state/palette';
import { useCommandHandlers } from '../../ui/commands/registry';
import { Input } from '../../ui/controls/fields';
import { chordsFor } from '../../ui/keyboard/chords';
import { ErrorBoundary } from '../../ui/layout/error-boundary';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint } from '../../ui/layout/pane';
import styles from './palette.module.css';
import { useShortcuts } from './use-shortcuts';

const Results = onDemand(async () => (await import('./results')).Results);
const KeyList = onDemand(async () => (await import('./key-list')).KeyList);

/** Listens for shortcuts, and shows the command palette or the list of shortcuts while one is open. */
export function Palette(): ReactElement | undefined {
  const overlay = useOverlay();
  useShortcuts();
  useCommandHandlers({
    'help.keys': { run: () => showOverlay('keys') },
    'help.palette': { run: () => showOverlay('commands') },
    'compose.pick': { isDisabled: !useHasConnected(), run: () => showOverlay('catalog') },
  });
  return overlay && <Dialog key={overlay} overlay={overlay} />;
}

/** The input is rendered at once, so that nothing typed is lost while the list's code loads. */
function Dialog({ overlay }: { overlay: Overlay }): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const [box, setBox] = useState<HTMLInputElement | null>(null);
  const [query, setQuery] = useState('');
  useLayoutEffect(() => dialog.current!.showModal(), []);

  function close(): void {
    // Closing restores the focus synchronously, so that the command which runs next can move it.
    dialog.current!.close();
    showOverlay(undefined);
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- for its backdrop, and keys that bubble up
    <dialog
      ref={dialog}
      aria-label={overlay === 'keys' ? 'Keys' : 'Commands'}
      className={overlay === 'keys' ? styles.keys : styles.commands}
      onCancel={close}
      onClick={({ target }) => target === dialog.current && close()}
      onKeyDown={(event) => {
        const chords = chordsFor(event.nativeEvent);
        const isPaletteKey = chords.includes('Mod+K');
        if (!isPaletteKey && !(overlay === 'keys' && chords.includes('?'))) return;
        event.preventDefault();
        if (event.repeat) return;
        close();
        if (isPaletteKey && overlay === 'keys') showOverlay('commands');
      }}
    >
      {overlay !== 'keys' && (
        <Input
          ref={setBox}
          role="combobox"
          aria-label="Command"
          aria-expanded
          aria-controls="commands"
          autoComplete="off"
          spellCheck={false}
          placeholder={
            overlay === 'catalog' ? 'A tool, resource, prompt or skill' : 'A command, or a tool’s name'
          }
          value={query}
          onChange={setQuery}
        />
      )}
      <ErrorBoundary fallback={({ message }) => <Hint>This could not be shown: {message}</Hint>}>
        {overlay === 'keys' ? (
          <KeyList close={close} />
        ) : (
          box && <Results box={box} query={query} isCatalogOnly={overlay === 'catalog'} close={close} />
        )}
      </ErrorBoundary>
    </dialog>
  );
}
