import type { Explanation } from '../../model/causes/explanation';
import type { LiveConnection } from '../../net/client/live-connection';
import { WHY_NO_GRPC } from '../../net/transport/router';
import type { Binding } from '../bindings/binding';

/** Loads what a binding needs, and moves to the relay if it must. Says why if the binding cannot be used from here. */
export async function readyBinding(
  live: LiveConnection,
  { protobuf }: Binding,
): Promise<Explanation | undefined> {
  if (!protobuf) return undefined;
  const { router, pins } = live;
  if (!router.canSendGrpc) {
    return {
      title: 'gRPC needs the companion',
      cause: WHY_NO_GRPC,
      action:
        router.relay && pins.route
          ? 'Set the route to auto or relay under Options.'
          : 'Run npx wirelens in a terminal, and connect in the page that it opens.',
    };
  }
  if (live.pageOrigin) router.moveToRelay(WHY_NO_GRPC);
  await protobuf.load();
  return undefined;
}
