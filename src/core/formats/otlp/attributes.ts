/** Names follow https://opentelemetry.io/docs/specs/semconv/gen-ai/mcp; those under `wirelens.` are our own. */
import { memoized } from '../../capture/memoized';
import type { Json } from '../../json/json';
import type { Connection } from '../../model/connection';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import { webUrl } from '../../net/address';

export type Attributes = Record<string, string | number | false | undefined>;

export interface Subject {
  operation: Operation;
  connection: Connection;
  /** Absent if nothing was sent. */
  first: Exchange | undefined;
  params: Json | undefined;
  /** The JSON-RPC error that it ended with. */
  errorCode: number | undefined;
}

const anyValue = (value: Attributes[string]): object =>
  typeof value === 'number' ? { intValue: String(value) } : { stringValue: value };

export const keyValues = (attributes: Attributes): object[] =>
  Object.keys(attributes)
    .filter((key) => attributes[key] !== undefined && attributes[key] !== false)
    .map((key) => ({ key, value: anyValue(attributes[key]) }));

const urlOf = memoized((address) => webUrl(address));

export const hasFailed = ({ state }: Operation): boolean => state === 'failed' || state === 'rejected';

/** Session ids, arguments and results stay out: they may be secret, and the conventions make the last two opt-in. */
export function attributesOf(subject: Subject): Attributes {
  const { operation, connection, first, errorCode } = subject;
  const url = urlOf(first?.request.url ?? connection.record.address);
  const isSecure = url?.protocol.endsWith('s:');
  const isMcp = (first?.request.protocol ?? connection.identity?.protocol) === 'mcp';
  return Object.assign(isMcp ? mcpAttributes(subject) : a2aAttributes(subject), {
    'jsonrpc.request.id': first?.call?.id.string ?? (first?.call?.id.text || undefined),
    'rpc.response.status_code': errorCode?.toString(),
    'error.type': hasFailed(operation) && errorType(subject),
    'server.address': url?.hostname.replace(/^\[|\]$/g, ''),
    'server.port': url && Number(url.port || (isSecure ? 443 : 80)),
    'network.transport': url ? 'tcp' : 'pipe',
    'network.protocol.name': url && (url.protocol.startsWith('ws') ? 'websocket' : 'http'),
    'wirelens.state': operation.state,
    'wirelens.intervention': (operation.interference?.alteration ?? operation.interference?.latest)?.kind,
    'wirelens.task.id': operation.taskId,
  });
}

function mcpAttributes({ operation: { method }, connection, params }: Subject): Attributes {
  return {
    'mcp.method.name': method,
    'mcp.protocol.version': connection.identity?.version,
    'mcp.resource.uri': method.startsWith('resources/') && params?.get('uri').string?.replace(/[?#].*/s, ''),
    'gen_ai.operation.name': method === 'tools/call' && 'execute_tool',
    'gen_ai.tool.name': method === 'tools/call' && params?.get('name').string,
    'gen_ai.prompt.name': method === 'prompts/get' && params?.get('name').string,
  };
}

function a2aAttributes({ operation, connection: { identity } }: Subject): Attributes {
  return {
    'rpc.method': operation.method,
    'gen_ai.operation.name': /^(Send|message\/)/.test(operation.method) && 'invoke_agent',
    'gen_ai.agent.name': identity?.name,
    'gen_ai.conversation.id': operation.contextId,
    'wirelens.a2a.version': identity?.version,
  };
}

function errorType({ operation, first, errorCode }: Subject): string {
  if (errorCode !== undefined) return String(errorCode);
  const status = first?.response?.status ?? 0;
  if (status >= 400) return String(status);
  return operation.method === 'tools/call' && first?.call?.answered ? 'tool_error' : '_OTHER';
}
