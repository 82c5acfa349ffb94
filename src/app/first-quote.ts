import { textDraft } from '../core/net/client/message-draft';
import { DEMO_ADDRESSES } from '../demo/addresses';
import { connectIfNeeded } from '../state/connections/connect';
import { startTask } from '../state/conversation';
import { selectOperation } from '../state/view';
import { runCommand } from '../ui/commands/registry';

/** Asks the demo's quoting agent for a quote, and shows the lanes in which its calls will nest. */
export async function watchQuote(): Promise<void> {
  const { id } = await connectIfNeeded({ address: DEMO_ADDRESSES.quoting, headers: [], pins: {} });
  selectOperation(await startTask(id, textDraft('Quote 480 × VLV-220')));
  await runCommand('layout.watch', 'button');
  await runCommand('overview.lanes', 'button');
}
