import { headerValue, sessionIn } from '../capture/headers';
import type { Exchange } from '../model/exchange';

/** A server with no GET stream may answer one with 400 or 404, which says nothing of the session. */
export function saysSessionIsGone({ request, response, bodyStart, isAfterStream }: Exchange): boolean {
  if (sessionIn(request.headers) === undefined) return false;
  if (request.method !== 'POST' && (request.method !== 'GET' || !isAfterStream)) return false;
  // These errors are about the call, whatever status carries them and whatever words they use.
  if (/"code"\s*:\s*-32(601|602|002)\b/.test(bodyStart)) return false;
  if (response?.status !== 400) return response?.status === 404;
  // A stream that cannot be resumed is refused in the same way, in a session that lives on.
  if (headerValue(request.headers, 'last-event-id') !== undefined) return /session/i.test(bodyStart);
  const isBareRefusal = /"code"\s*:\s*-32000/.test(bodyStart) && /"id"\s*:\s*null/.test(bodyStart);
  return /session/i.test(bodyStart) || (isBareRefusal && !/version/i.test(bodyStart));
}
