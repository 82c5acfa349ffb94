import { useEffect, useState, type ComponentType, type ReactElement } from 'react';

/** Running a chunk and applying its styles holds up a frame or two, so that waits for such a pause in the user's work. */
const PAUSE_MS = 4000;

let lastInputAt = performance.now();
for (const type of ['pointerdown', 'keydown'])
  addEventListener(type, () => (lastInputAt = performance.now()), { capture: true });

async function untilPause(): Promise<void> {
  const left = (): number => lastInputAt + PAUSE_MS - performance.now();
  while (left() > 0) await new Promise((resolve) => setTimeout(resolve, left()));
}

/**
 * Every view is fetched ahead, since a new deployment may remove its chunk. They come one at a time, and so leave a
 * slow link to whatever the user is waiting for.
 */
let preloading: Promise<unknown> = Promise.resolve();

interface OnDemandOptions {
  /** Its code is fetched once this resolves, if that is before the usual time. */
  preloadWhen?: Promise<unknown>;
  /** What shows while it loads. */
  placeholder?: ReactElement;
}

/**
 * A component whose code loads on first use. Unlike `React.lazy`, it shows as soon as it has loaded, not 300 ms
 * later.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { preloadWhen, placeholder }: OnDemandOptions = {},
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  const fetchIt = async (): Promise<unknown> => (Loaded ??= await load());
  const preload = (): Promise<unknown> => fetchIt().catch(() => {});
  preloading = preloading.then(untilPause).then(preload);
  void preloadWhen?.then(preload);

  return function OnDemand(props: Props): ReactElement | undefined {
    const [outcome, setOutcome] = useState<{ error?: unknown }>();
    const isWaiting = !Loaded;
    useEffect(() => {
      if (isWaiting)
        fetchIt().then(
          () => setOutcome({}),
          (error: unknown) => setOutcome({ error }),
        );
    }, [isWaiting]);
    if (outcome?.error) throw outcome.error;
    return Loaded ? <Loaded {...props} /> : placeholder;
  };
}
