import type { Json } from '../json/json';

/** Each error's JSON-RPC code and HTTP status, by its reason. A second status is that of 1.0.0, which also calls itself 1.0. */
export const A2A_ERRORS = {
  TASK_NOT_FOUND: { code: -32001, statuses: [404] },
  TASK_NOT_CANCELABLE: { code: -32002, statuses: [400, 409] },
  PUSH_NOTIFICATION_NOT_SUPPORTED: { code: -32003, statuses: [400] },
  UNSUPPORTED_OPERATION: { code: -32004, statuses: [400] },
  CONTENT_TYPE_NOT_SUPPORTED: { code: -32005, statuses: [400, 415] },
  INVALID_AGENT_RESPONSE: { code: -32006, statuses: [500, 502] },
  EXTENDED_AGENT_CARD_NOT_CONFIGURED: { code: -32007, statuses: [400] },
  EXTENSION_SUPPORT_REQUIRED: { code: -32008, statuses: [400] },
  VERSION_NOT_SUPPORTED: { code: -32009, statuses: [400] },
};

export type Reason = keyof typeof A2A_ERRORS;

const REASONS = Object.keys(A2A_ERRORS) as Reason[];

export const reasonFor = (code: number | undefined): Reason | undefined =>
  REASONS.find((reason) => A2A_ERRORS[reason].code === code);

export const reasonIn = (detail: Json): Reason | undefined =>
  REASONS.find((reason) => reason === detail.get('reason').string);

/** Whether an error has this reason in the form of any binding, since a gateway may write that of another. */
export const hasReason = (error: Json, reason: Reason): boolean =>
  error.get('code').number === A2A_ERRORS[reason].code ||
  error.get('details').items.map(reasonIn).includes(reason);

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
