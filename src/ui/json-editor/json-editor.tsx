import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { numberText } from '../format/units';
import { SCROLLABLE } from '../keyboard/conventions';
import type { JsonEditorProps } from './json-editor-props';
import styles from './json-editor.module.css';
import type { MountedEditor } from './mounted-editor';

/** JSON in Monaco, which loads on first use. It fills the rest of its parent, which must be a flex column. */
export function JsonEditor(props: JsonEditorProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<MountedEditor>();

  const mount = useEffectEvent((Editor: typeof MountedEditor, element: HTMLElement): MountedEditor => {
    const focused = element.parentElement?.querySelector<HTMLTextAreaElement>('textarea:focus');
    const mounted = new Editor(element, props);
    if (focused) mounted.takeFocus(focused);
    // Synchronously, so that no key press is lost between the plain editor and Monaco.
    flushSync(() => setEditor(mounted));
    return mounted;
  });

  useEffect(() => {
    let isWanted = true;
    let mounted: MountedEditor | undefined;
    import('./mounted-editor').then(
      (module) => {
        if (isWanted && host.current) mounted = mount(module.MountedEditor, host.current);
      },
      (error: unknown) => console.warn('Monaco did not load, so JSON is shown as plain text.', error),
    );
    return () => {
      isWanted = false;
      mounted?.dispose();
      setEditor(undefined);
    };
  }, []);

  useLayoutEffect(() => editor?.update(props), [editor, props]);

  return (
    <div className={styles.editor} data-editor={editor ? 'monaco' : 'plain'}>
      <div ref={host} className={styles.host} />
      {!editor && <PlainEditor {...props} />}
    </div>
  );
}

/** Laying out megabytes of text at once would freeze the page. */
const MAX_PREVIEW_LENGTH = 100_000;

/** Shown until Monaco has loaded, and permanently if it cannot load. */
function PlainEditor({ value, onChange, label }: JsonEditorProps): ReactElement {
  if (!onChange) {
    const omitted = value.length - MAX_PREVIEW_LENGTH;
    return (
      <pre className={styles.plain} {...SCROLLABLE}>
        {value.slice(0, MAX_PREVIEW_LENGTH)}
        {omitted > 0 && `\n… and ${numberText(omitted)} more characters`}
      </pre>
    );
  }

  return (
    <textarea
      className={styles.plain}
      aria-label={label}
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
