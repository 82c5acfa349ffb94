import { A2A_VERSIONS } from '../../a2a/methods';
import { transportsOf, type ProtocolId, type Transport } from '../../capture/records';
import { REVISIONS } from '../../mcp/revisions';

/** What can be pinned, by protocol. A process's transport follows from its address. */
export const PINNABLE: Record<ProtocolId, { versions: readonly string[]; transports: Transport[] }> = {
  mcp: { versions: REVISIONS, transports: transportsOf('mcp').filter((name) => name !== 'stdio') },
  a2a: { versions: A2A_VERSIONS, transports: transportsOf('a2a') },
};
