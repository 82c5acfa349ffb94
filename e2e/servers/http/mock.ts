import type { ServerResponse } from 'node:http';
import type { PortOption } from './listen';
import { startRecorder, type Received, type TestServer } from './recorder';

type MockHandler = (received: Received, res: ServerResponse) => unknown;

interface MockOptions extends PortOption {
  /** When false, preflights reach the handler, which can then make its own CORS faults. */
  cors?: boolean;
}

/** A server for hand-made faults. Its `url` is the origin. */
export function startMock(
  handler: MockHandler,
  { cors = true, port }: MockOptions = {},
): Promise<TestServer> {
  return startRecorder(({ received, res }) => handler(received, res), { cors, port });
}
