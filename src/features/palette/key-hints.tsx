import { useEffect, type ReactElement } from 'react';
import { showOverlay, usePalette } from '../../state/palette';
import { Caps } from './caps';
import styles from './palette.module.css';

const REMARK_MS = 6000;

/** The way to the palette and to the keys, and a word on what the last of them did. */
export function KeyHints(): ReactElement {
  const remark = usePalette((palette) => palette.remark);
  useEffect(() => {
    const timer = remark && setTimeout(() => usePalette.setState({ remark: undefined }), REMARK_MS);
    return () => clearTimeout(timer);
  }, [remark]);
  return (
    <div className={styles.hints}>
      <span aria-live="polite">{remark?.text}</span>
      <button type="button" onClick={() => showOverlay('commands')}>
        Commands <Caps keys="Mod+K" />
      </button>
      <button type="button" onClick={() => showOverlay('keys')}>
        Keys <Caps keys="?" />
      </button>
    </div>
  );
}
