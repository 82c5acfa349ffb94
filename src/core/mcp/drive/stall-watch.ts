import type { Exchange } from '../../model/exchanges/exchange';
import type { LiveConnection } from '../../net/client/live-connection';

const RESPONSE_PATIENCE_MS = 3000;

function isAllUnansweredAfter({ recorder }: LiveConnection, { request: get }: Exchange): boolean {
  let hasLater = false;
  for (let id = get.exchange + 1, later; (later = recorder.model.exchanges.get(id)); id++) {
    if (later.request.connection !== get.connection) continue;
    if (later.response ?? later.close) return false;
    hasLater = true;
  }
  return hasLater;
}

/** A server that handles one request at a time never gets past an open GET. */
export function watchForStall(live: LiveConnection, get: Exchange, turnOff: () => void): void {
  live.clock.after(RESPONSE_PATIENCE_MS, () => {
    if (get.close || !isAllUnansweredAfter(live, get)) return;
    const text =
      'No request has had a response since the GET stream opened. The server may handle one request at a time.';
    live.note('stalled behind the GET stream?', text);
    live.notices.set('listener', { text, choices: [{ label: 'Turn the GET stream off', take: turnOff }] });
  });
}

export function stallIsOver({ notices }: LiveConnection): void {
  notices.delete('listener');
}
