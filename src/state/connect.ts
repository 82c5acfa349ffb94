import type { Diagnosis, Header } from '../core/capture/records';
import type { ConnectionView } from '../core/engine/connection-view';
import { DEMO_ADDRESSES } from '../demo/addresses';
import { engine } from './engine';
import { useView } from './view';

export class ConnectError extends Error {
  constructor(readonly diagnosis: Diagnosis) {
    const { title, step, status, body, cause, action, fix } = diagnosis;
    const lines = [
      title,
      `Step: ${step}`,
      status && `Status: ${status}`,
      body && `Body: ${body}`,
      cause,
      action,
      fix,
    ];
    super(lines.filter(Boolean).join('\n'));
  }
}

/** Connects and shows the result, be it the new catalog or the diagnosis. */
export async function connect(address: string, headers: Header[] = []): Promise<ConnectionView> {
  useView.setState({ failure: undefined });
  const result = await engine.connect(address, headers);
  if ('connection' in result) {
    useView.setState({ connection: result.connection.id });
    return result.connection;
  }
  if (!result.wasStopped) useView.setState({ failure: result.diagnosis });
  throw new ConnectError(result.diagnosis);
}

export async function connectDemo(): Promise<void> {
  const tools = await connect(DEMO_ADDRESSES.mcp);
  await connect(DEMO_ADDRESSES.agent);
  useView.setState({ connection: tools.id });
}
