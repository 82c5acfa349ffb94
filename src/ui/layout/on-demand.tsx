import { useEffect, useState, type ComponentType, type ReactElement } from 'react';

/** By then the first screen is up. A chunk that is fetched much later might have been removed by a new deployment. */
const PRELOAD_AFTER_MS = 4000;

/** One at a time, so that they leave a slow link to whatever the user is waiting for. */
let preloading: Promise<unknown> = new Promise((resolve) => setTimeout(resolve, PRELOAD_AFTER_MS));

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
  preloading = preloading.then(preload);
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
