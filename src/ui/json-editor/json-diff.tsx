import { useEffect, useImperativeHandle, useRef, useState, type ReactElement, type Ref } from 'react';
import { Hint } from '../layout/pane';
import styles from './json-editor.module.css';
import type { MountedDiff } from './mounted-diff';

export type DiffHandle = Pick<MountedDiff, 'goTo'>;

/** Two texts in Monaco's diff editor, which loads on first use. It fills its parent. */
export function JsonDiff({ a, b, ref }: { a: string; b: string; ref: Ref<DiffHandle> }): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [diff, setDiff] = useState<MountedDiff>();
  const [hasFailed, setHasFailed] = useState(false);

  useEffect(() => {
    let isWanted = true;
    let mounted: MountedDiff | undefined;
    import('./mounted-diff').then(
      (module) => isWanted && setDiff((mounted = new module.MountedDiff(host.current!))),
      () => setHasFailed(true),
    );
    return () => {
      isWanted = false;
      mounted?.dispose();
      setDiff(undefined);
    };
  }, []);

  useEffect(() => diff?.show(a, b), [diff, a, b]);
  useImperativeHandle(ref, () => ({ goTo: (change) => diff?.goTo(change) }), [diff]);

  return (
    <div className={styles.editor}>
      <div ref={host} className={styles.host} />
      {!diff && (
        <Hint>
          {hasFailed ? 'The diff editor could not be loaded. Reload the page.' : 'Loading the diff editor…'}
        </Hint>
      )}
    </div>
  );
}
