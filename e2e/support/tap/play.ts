/** Plays a conversation between two raw sockets, and gives what each saw. */
import { once } from 'node:events';
import { connect } from 'node:net';

/** Only a failure waits this long. */
const PATIENCE_MS = 5000;

/** One end of a connection, and all that it has seen. */
class Peer {
  bytes = '';
  ending = undefined;
  #wake = () => {};

  constructor(socket) {
    this.socket = socket.setNoDelay().setEncoding('latin1');
    socket.on('data', (text) => ((this.bytes += text), this.#wake()));
    socket.on('end', () => ((this.ending ??= 'end'), this.#wake()));
    socket.on('error', () => ((this.ending ??= 'reset'), this.#wake()));
  }

  until(condition) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, false);
      this.#wake = () => condition() && (clearTimeout(timer), resolve(true));
      this.#wake();
    });
  }
}

/** Each step waits until the other end has seen it, so nothing may be held back for what comes later. */
export async function play(steps, port, listener) {
  const accepted = once(listener, 'connection');
  const peers = { client: new Peer(connect({ port, host: '127.0.0.1', allowHalfOpen: true })) };
  const sent = { client: 0, server: 0 };
  const arrived = [];
  for (const { from, text, splitAt, ending } of steps) {
    const { socket } = peers[from];
    if (ending === 'reset') socket.resetAndDestroy();
    else if (ending) socket.end();
    else {
      await new Promise((resolve) => socket.write(text.slice(0, splitAt), 'latin1', resolve));
      socket.write(text.slice(splitAt), 'latin1');
      sent[from] += text.length;
    }
    peers.server ??= new Peer((await accepted)[0]);
    const other = peers[from === 'client' ? 'server' : 'client'];
    arrived.push(await other.until(() => (ending ? other.ending : other.bytes.length >= sent[from])));
    if (!arrived.at(-1)) break;
  }
  const seen = Object.values(peers).map(({ bytes, ending }) => ({ bytes, ending }));
  for (const { socket } of Object.values(peers)) socket.destroy();
  return { arrived, seen };
}
