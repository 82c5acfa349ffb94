import type { Json } from '../json/json';
import type { Dialect } from './methods';

/** By reason. Where there is a second status, it is that of 1.0.0, which goes by the same version as 1.0.1. */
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

export const detailsOf = (error: Json, transport: Dialect['transport']): Json =>
  error.get(transport === 'http+json' ? 'details' : 'data');

export function codeOf(error: Json, transport: Dialect['transport']): number | undefined {
  const code = error.get('code').number;
  if (transport !== 'http+json' || (code ?? 0) < 0) return code;
  const reason = detailsOf(error, transport).items.map(reasonIn).find(Boolean);
  return reason && A2A_ERRORS[reason].code;
}

/** Such as "TASK_NOT_FOUND (-32001)". */
export function errorName(code: number): string {
  const reason = reasonFor(code);
  return reason ? `${reason} (${code})` : String(code);
}
