/**
 * What differs from one request to the next by design, as patterns of paths. They name only the protocols' own
 * members, so an `id` or a `timestamp` in a tool's data or an agent's parts still counts.
 */
import type { RowClass } from '../../model/rows/row-index';

const MCP_META = String.raw`(params|result) _meta (progressToken|traceparent|tracestate|baggage|io\.modelcontextprotocol/(subscriptionId|related-task))`;
const MCP_SERVER = '(params|result|result task) (taskId|createdAt|lastUpdatedAt|progressToken|requestState)';

const A2A_ID = '(task|context|message|artifact)(Id|_id)';
const A2A_EVENT = String.raw`(result )?((task|message|(status|artifact)(Update|_update)|tasks \*) )?`;
const A2A_SERVER = String.raw`${A2A_EVENT}(id|status timestamp|((status message|history \*|artifact|artifacts \*) )?${A2A_ID})`;

const anyOf = (...paths: string[]): RegExp => new RegExp(`^(${paths.join('|')})$`);

/** The task or the context that a client names is what it asks about, and so counts. */
export function volatileMembersOf({ exchange, from }: RowClass): RegExp {
  const { protocol, restMethod } = exchange!.request;
  if (protocol !== 'a2a')
    return from === 'server' ? anyOf('id', MCP_META, MCP_SERVER) : anyOf('id', MCP_META);
  if (from === 'server') return anyOf(A2A_SERVER);
  return restMethod ? anyOf('message message(Id|_id)') : anyOf('id', 'params message message(Id|_id)');
}
