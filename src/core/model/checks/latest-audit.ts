import type { Conclusion } from '../../capture/records';
import type { Connection } from '../connection';
import type { Findings } from './findings';

/** Another transport or revision is probed in other ways, so its audit says nothing of this one. */
const endpointOf = ({ record, identity }: Connection): string =>
  JSON.stringify([record.address, identity?.protocol, identity?.transport, identity?.version]);

/** The latest audit counts, also where the user has connected again since an earlier one. */
export function concludeAudit(
  { servers, findings }: { servers: Connection[]; findings: Findings },
  audited: Connection,
  conclusions: Conclusion[],
): void {
  const earlier = servers.filter((other) => other.conclusions && endpointOf(other) === endpointOf(audited));
  const connections = [audited, ...earlier];
  for (const connection of connections) connection.conclusions = conclusions;
  findings.concludeAudit(connections.map(({ id }) => id));
}
