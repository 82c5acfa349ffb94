import { useEffect, useState, type ReactElement } from 'react';
import { openFiles } from '../../state/captures';
import styles from './captures.module.css';

/** The whole window takes a dropped file. */
export function DropTarget(): ReactElement | false {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', act: (event: DragEvent) => void): void =>
      addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && act(event), {
        signal: listening.signal,
        capture: true,
      });
    on('dragover', (event) => {
      event.preventDefault();
      setIsOver(true);
    });
    on('dragleave', (event) => setIsOver(event.relatedTarget !== null));
    on('drop', (event) => {
      event.preventDefault();
      event.stopPropagation();
      setIsOver(false);
      void openFiles(event.dataTransfer!.files);
    });
    return () => listening.abort();
  }, []);
  return (
    isOver && (
      <div className={styles.drop}>Drop a capture, a HAR file, JSON-RPC lines or a saved curl stream</div>
    )
  );
}
