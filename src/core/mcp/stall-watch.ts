import type { Exchange } from '../model/exchange';
import type { Line } from '../net/line';

const STALL_MS = 3000;

/** A server that handles one request at a time never gets past an open GET. */
export function watchForStall(line: Line, get: Exchange, turnOff: () => void): void {
  line.clock.after(STALL_MS, () => {
    const later = [...line.recorder.model.exchanges.values()].filter(
      ({ request }) =>
        request.connection === get.request.connection && request.exchange > get.request.exchange,
    );
    if (get.close || later.length === 0 || later.some(({ response, close }) => response ?? close)) return;
    const text =
      'No request has had a response since the GET stream opened. The server may handle one request at a time.';
    line.note('stalled behind the GET stream?', text);
    line.notices.set('listener', { text, choices: [{ label: 'Turn the GET stream off', take: turnOff }] });
  });
}
