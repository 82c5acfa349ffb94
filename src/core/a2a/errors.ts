import type { Json } from '../json/json';

/** Each error's JSON-RPC code, HTTP status and gRPC status, by its reason. A second status is that of 1.0.0, which also calls itself 1.0. */
export const A2A_ERRORS = {
  TASK_NOT_FOUND: { code: -32001, statuses: [404], grpcStatuses: ['NOT_FOUND'] },
  TASK_NOT_CANCELABLE: { code: -32002, statuses: [400, 409], grpcStatuses: ['FAILED_PRECONDITION'] },
  PUSH_NOTIFICATION_NOT_SUPPORTED: {
    code: -32003,
    statuses: [400],
    grpcStatuses: ['FAILED_PRECONDITION', 'UNIMPLEMENTED'],
  },
  UNSUPPORTED_OPERATION: {
    code: -32004,
    statuses: [400],
    grpcStatuses: ['FAILED_PRECONDITION', 'UNIMPLEMENTED'],
  },
  CONTENT_TYPE_NOT_SUPPORTED: { code: -32005, statuses: [400, 415], grpcStatuses: ['INVALID_ARGUMENT'] },
  INVALID_AGENT_RESPONSE: { code: -32006, statuses: [500, 502], grpcStatuses: ['INTERNAL'] },
  EXTENDED_AGENT_CARD_NOT_CONFIGURED: {
    code: -32007,
    statuses: [400],
    grpcStatuses: ['FAILED_PRECONDITION'],
  },
  EXTENSION_SUPPORT_REQUIRED: { code: -32008, statuses: [400], grpcStatuses: ['FAILED_PRECONDITION'] },
  VERSION_NOT_SUPPORTED: {
    code: -32009,
    statuses: [400],
    grpcStatuses: ['FAILED_PRECONDITION', 'UNIMPLEMENTED'],
  },
};

export type Reason = keyof typeof A2A_ERRORS;

const REASONS = Object.keys(A2A_ERRORS) as Reason[];

export const reasonFor = (code: number | undefined): Reason | undefined =>
  REASONS.find((reason) => A2A_ERRORS[reason].code === code);

/** The detail by which an error of 1.0 names its reason. */
export const errorInfo = (reason: Reason): object => ({
  '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
  reason,
  domain: 'a2a-protocol.org',
});

export const reasonIn = (detail: Json): Reason | undefined =>
  REASONS.find((reason) => reason === detail.get('reason').string);

/** The name of a gRPC status that has no details. HTTP+JSON has the same names, but with HTTP's codes. */
const bareGrpcStatus = (error: Json): string | undefined =>
  (error.get('code').number ?? 100) < 100 && !error.get('details').items.some(reasonIn)
    ? error.get('status').string
    : undefined;

/** Whether a gRPC server lacks the method or its service. Only the words of gRPC's libraries tell that from an agent's refusal. */
export const isUnknownRpc = (error: Json): boolean =>
  bareGrpcStatus(error) === 'UNIMPLEMENTED' &&
  /^$|unknown (service|method)|(service|method).* (not found|unimplemented)|not implement/i.test(
    error.get('message').string?.slice(0, 300) ?? '',
  );

/** The reason that a gRPC status stands for by itself. In 0.3 no status has details. */
export function grpcReasonIn(error: Json): Reason | undefined {
  const status = bareGrpcStatus(error);
  if (status === 'NOT_FOUND') return 'TASK_NOT_FOUND';
  return status === 'UNIMPLEMENTED' && !isUnknownRpc(error) ? 'UNSUPPORTED_OPERATION' : undefined;
}

/** Whether an error has this reason in the form of any binding, since a gateway may write that of another. */
export const hasReason = (error: Json, reason: Reason): boolean =>
  error.get('code').number === A2A_ERRORS[reason].code ||
  error.get('details').items.map(reasonIn).includes(reason) ||
  grpcReasonIn(error) === reason;

/** Says which of the two members that every binding requires is missing or of the wrong type. */
export function missingErrorMember(error: Json): [text: string, at: Json] | undefined {
  const [code, message] = [error.get('code'), error.get('message')];
  if (!Number.isInteger(code.value)) return ['The error has no integer code.', code];
  return message.string === undefined ? ['The error has no message.', message] : undefined;
}

/** Such as "TASK_NOT_FOUND (-32001)". */
export function errorName(code: number): string {
  const reason = reasonFor(code);
  return reason ? `${reason} (${code})` : String(code);
}
