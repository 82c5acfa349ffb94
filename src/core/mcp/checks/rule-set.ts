import type { Steps } from '../../diff/work';
import { isResponse } from '../../framing/json-rpc';
import type { Check, CheckContext, RuleSet } from '../../model/checks/check';
import type { Report } from '../../model/checks/rule';
import type { Call, Message } from '../../model/exchanges/exchange';
import type { Payload } from './schema/payload';
import type { ListedTools } from './server/listed-tools';
import type { Traffic } from './traffic';

export interface McpCheckContext extends Omit<CheckContext, 'trail'> {
  /** As `Trail`. The check must use the `report` that it is given, which holds to the revision of the time. */
  trail: (message: Message, check: (report: Report) => Steps | void) => void;
  traffic: Traffic;
  listedTools: ListedTools;
}

/** `clientRequest` and `serverResponse` take the place of `message`, so a check has either those or that. */
export interface McpCheck extends Check {
  clientRequest?(message: Message, call: Call): void;
  /** Is given each result or error with which the server answers a call. */
  serverResponse?(message: Message, call: Call): void;
  /** Is given params and results whose method and revision are certain, so that their content can be checked. */
  payload?(payload: Payload): void;
}

export type McpRuleSet = RuleSet<McpCheckContext, McpCheck>;

/** Gives a check the `message` hook that calls its `clientRequest` and `serverResponse`. */
export function withCallHooks(check: McpCheck): Check {
  if (!check.clientRequest && !check.serverResponse) return check;
  function message(seen: Message): void {
    const { envelope, from, call } = seen;
    if (call && from === 'client' && envelope.type === 'request') check.clientRequest?.(seen, call);
    else if (call && from === 'server' && isResponse(envelope)) check.serverResponse?.(seen, call);
  }
  return { ...check, notifications: [], message };
}
