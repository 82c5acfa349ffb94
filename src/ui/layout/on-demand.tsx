import { useEffect, useState, type ComponentType, type ReactElement } from 'react';

/** By then the first screen is up. Fetched any later, a chunk might find that its host has deployed again. */
const PRELOAD_AFTER_MS = 4000;

/** A component that is no part of the first load. Unlike `lazy`, it shows as soon as it is there, not 300 ms later. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  const fetchIt = async (): Promise<unknown> => (Loaded ??= await load());
  setTimeout(() => void fetchIt().catch(() => {}), PRELOAD_AFTER_MS);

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
    return Loaded && <Loaded {...props} />;
  };
}
