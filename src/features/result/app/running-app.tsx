import { AppWindow, X } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement, type RefObject } from 'react';
import type { AppInput, AppOffer, DisplayMode } from '../../../core/engine/apps/run';
import { engine } from '../../../state/engine/client';
import { type Scheme, useIsDark } from '../../../ui/color-scheme';
import { CommandButton } from '../../../ui/commands/command-button';
import { useCommandHandlers } from '../../../ui/commands/registry';
import { Select } from '../../../ui/controls/fields';
import { SCROLLABLE } from '../../../ui/keyboard/conventions';
import { restorePanes, useMaximised } from '../../../ui/layout/maximised';
import styles from './app.module.css';
import { ApprovalBar } from './approval';
import { hostContext, MAX_HEIGHT } from './host-context';
import { SANDBOX_URL, useSandbox } from './use-sandbox';

const THEMES = [
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;
const WIDTHS = [
  ['', 'Fit'] as const,
  ...['320', '480', '768', '1024'].map((px) => [px, `${px} px`] as const),
];
const MODES: Record<DisplayMode, string> = { inline: 'Inline', fullscreen: 'Full screen', pip: 'Floating' };
/** So that dragging a divider does not flood the app. */
const SETTLE_MS = 100;

/** The last size that an element had while it was shown. */
function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measured = element.current!;
    function measure(): void {
      if (measured.clientWidth > 0) setSize({ width: measured.clientWidth, height: measured.clientHeight });
    }
    let timer: number | undefined;
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = window.setTimeout(measure, SETTLE_MS);
    });
    measure();
    observer.observe(measured);
    return () => (observer.disconnect(), clearTimeout(timer));
  }, [element]);
  return size;
}

interface RunningAppProps {
  app: AppOffer & { title: string };
  /** Result is about the call that the app shows. */
  isItsResult: boolean;
  onEnd: (reason: string) => void;
}

export function RunningApp({ app, isItsResult, onEnd }: RunningAppProps): ReactElement {
  const isDark = useIsDark();
  const [theme = isDark ? 'dark' : 'light', setTheme] = useState<Scheme>();
  const [width, setWidth] = useState('');
  const frame = useRef<HTMLIFrameElement>(null);
  const size = useSize(frame);
  const [mode, setMode] = useState<DisplayMode>('inline');
  const view = useSandbox(frame, app, hostContext(theme, mode, size), onEnd);
  if (view && view.displayMode !== mode) setMode(view.displayMode);
  // The user's switch holds until Result turns to or from the app's call.
  const [choice, setChoice] = useState({ isItsResult, isShown: true });
  if (choice.isItsResult !== isItsResult) setChoice({ isItsResult, isShown: isItsResult });
  const { isShown } = choice;

  const tell = (input: AppInput): void => void engine.tellApp(app.run, input);
  const changeMode = (displayMode: DisplayMode): void => tell({ type: 'context', changes: { displayMode } });
  useEffect(() => {
    if (mode !== 'fullscreen') return undefined;
    useMaximised.setState('result');
    const unsubscribe = useMaximised.subscribe(() => {
      void engine.tellApp(app.run, { type: 'context', changes: { displayMode: 'inline' } });
    });
    return () => (unsubscribe(), restorePanes());
  }, [mode, app.run]);
  useCommandHandlers({
    'result.stopApp': { run: () => (view ? tell({ type: 'stop' }) : onEnd('You stopped it.')) },
    'result.showApp': { run: () => setChoice({ isItsResult, isShown: !isShown }) },
  });

  const height =
    mode === 'inline' && view?.height ? Math.min(Math.max(view.height, 24), MAX_HEIGHT) : undefined;
  return (
    <>
      <div role="toolbar" aria-label="App" className={styles.bar}>
        <AppWindow size={14} />
        <p title={app.uri}>{view && !view.isInitialized ? 'Waiting for its handshake…' : app.title}</p>
        <Select aria-label="App’s theme" options={[...THEMES]} value={theme} onChange={setTheme} />
        <Select aria-label="App’s width" options={WIDTHS} value={width} onChange={setWidth} />
        <Select
          aria-label="App’s display mode"
          options={(view?.modes ?? [mode]).map((each) => [each, MODES[each]])}
          value={mode}
          onChange={changeMode}
        />
        <CommandButton command="result.showApp" variant="quiet">
          {isShown ? 'Hide app' : 'Show app'}
        </CommandButton>
        <CommandButton command="result.stopApp" variant="quiet" icon={X} />
      </div>
      <div className={styles.stage} data-mode={mode} data-scheme={theme} hidden={!isShown} {...SCROLLABLE}>
        <iframe
          ref={frame}
          title="App"
          src={SANDBOX_URL}
          sandbox="allow-scripts allow-forms"
          referrerPolicy="no-referrer"
          data-border={app.prefersBorder || undefined}
          style={{ width: width ? Number(width) : undefined, height }}
        />
      </div>
      {view && view.waiting.length > 0 && (
        <ApprovalBar
          waiting={view.waiting}
          onDecide={(approval, decision) => tell({ type: 'decide', approval, decision })}
        />
      )}
    </>
  );
}
