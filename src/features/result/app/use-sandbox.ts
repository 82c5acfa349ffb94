/** Joins an app's frame to its host in the engine. The other end of the port is public/app-sandbox.js. */
import { useEffect, useEffectEvent, useState, type RefObject } from 'react';
import type { AppOffer, AppView, SandboxEvent, HostContext } from '../../../core/engine/apps/run';
import { engine } from '../../../state/engine/client';

export const SANDBOX_URL = 'app-sandbox.html';

const START_TIMEOUT_MS = 10_000;
const NO_SANDBOX = `Its sandbox did not load. This site must serve ${SANDBOX_URL} without a Content-Security-Policy or X-Frame-Options header.`;

export function useSandbox(
  frame: RefObject<HTMLIFrameElement | null>,
  { run, html, policy }: AppOffer,
  context: Partial<HostContext>,
  onEnd: (reason: string) => void,
): AppView | undefined {
  const [view, setView] = useState<AppView>();
  const [port, setPort] = useState<MessagePort>();
  const end = useEffectEvent(onEnd);
  const start = useEffectEvent(() =>
    engine.tellApp(run, { type: 'start', context: { displayMode: 'inline', ...context } }),
  );

  useEffect(() => {
    const element = frame.current!;
    const { port1: own, port2: given } = new MessageChannel();
    let hasStarted = false;
    const timer = setTimeout(() => end(NO_SANDBOX), START_TIMEOUT_MS);
    async function follow(): Promise<void> {
      for (let update; (update = await engine.nextAppUpdate(run));) {
        for (const text of update.messages) own.postMessage({ text });
        for (const url of update.links) open(url, '_blank', 'noopener,noreferrer');
        if (update.view.ending !== undefined) return end(update.view.ending);
        setView(update.view);
      }
      end('Another app took its place.');
    }
    own.addEventListener('message', ({ data }: MessageEvent<SandboxEvent | { type: 'ready' }>) => {
      if (data.type !== 'ready') return void engine.tellApp(run, data);
      clearTimeout(timer);
      hasStarted = true;
      void start().then(follow);
      setPort(own);
    });
    own.start();
    // A sandboxed frame has no origin by which it could be addressed.
    const hand = (): void => element.contentWindow!.postMessage({ html, policy }, '*', [given]);
    element.addEventListener('load', hand, { once: true });
    return () => {
      element.removeEventListener('load', hand);
      clearTimeout(timer);
      own.close();
      if (hasStarted) void engine.tellApp(run, { type: 'ended', text: 'Its frame was closed.' });
    };
  }, [frame, run, html, policy]);

  const contextText = JSON.stringify(context);
  useEffect(() => {
    const changes = JSON.parse(contextText) as Partial<HostContext>;
    port?.postMessage({ scheme: changes.theme });
    if (port) void engine.tellApp(run, { type: 'context', changes });
  }, [run, port, contextText]);

  return view;
}
