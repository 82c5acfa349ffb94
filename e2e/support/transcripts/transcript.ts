import { onTestFinished } from 'vitest';
import { clock } from '../../../src/browser/clock';
import { createEngine } from '../../../src/core/engine/engine';
import { expectNoFailedCheck } from '../in-process/engine';

const ADDRESS = 'http://127.0.0.1:1/mcp';
const asText = (body) => (typeof body === 'string' ? body : JSON.stringify(body));

/** A message. Give `jsonrpc: undefined` to leave that out. */
export const rpc = (members) => ({ jsonrpc: '2.0', ...members });

/** Someone else's traffic, written out by hand, for faults that no real server or client commits. */
export class Transcript {
  #observations = [];
  #exchanges = 0;
  #time = 1_790_000_000_000;

  constructor(readonly options = {}) {}

  wait(milliseconds) {
    this.#time += milliseconds;
    return this;
  }

  /** An HTTP request, which is a POST if it has a body. */
  request({ body = '', method = body ? 'POST' : 'GET', url = this.#address, headers = {}, ...more } = {}) {
    const exchange = this.#request({ method, url, headers: Object.entries(headers), ...more }, body);
    const reply = {
      exchange,
      head: (status, given = {}) => {
        this.#see({ type: 'response', exchange, status, statusText: '', headers: Object.entries(given) });
        return reply;
      },
      write: (content, about = {}) => (this.#see({ type: 'chunk', exchange, ...about }, content), reply),
      end: (by = 'server', reason?) => (this.#see({ type: 'close', exchange, by, reason }), reply),
      json: (content, status = 200, given = {}) =>
        reply
          .head(status, { 'content-type': 'application/json', ...given })
          .write(content)
          .end(),
      stream: (given = {}) => reply.head(200, { 'content-type': 'text/event-stream', ...given }),
      /** `fields` are further lines, such as `id: 1`. */
      event: (content, ...fields) => reply.write([...fields, `data: ${asText(content)}\n\n`].join('\n')),
    };
    return reply;
  }

  /** `stdio` or `websocket`. */
  channel(channel, { headers = {}, url = this.#address } = {}) {
    const isPipe = channel === 'stdio';
    const opening = this.request({ method: isPipe ? 'START' : 'GET', channel, headers, url });
    opening.head(isPipe ? 200 : 101);
    const framed = (content) => asText(content) + (isPipe ? '\n' : '');
    const pipe = {
      client: (content) => {
        this.#request({ method: 'SEND', url, headers: [], carrier: opening.exchange }, framed(content));
        return pipe;
      },
      server: (content) => (opening.write(framed(content)), pipe),
      write: opening.write,
      end: opening.end,
    };
    return pipe;
  }

  /** An engine that has read it all, and has no network. */
  async read(engine = createEngine({ networks: { direct: {} }, clock })) {
    onTestFinished(() => engine.hangUp());
    const { blindSpots = [] } = this.options;
    await engine.load({ type: 'traffic', blindSpots, remarks: [], observations: [this.#observations] });
    expectNoFailedCheck(engine);
    return engine;
  }

  get #address() {
    return this.options.address ?? ADDRESS;
  }

  #request(facts, body) {
    const exchange = ++this.#exchanges;
    this.#see({ type: 'request', connection: '', exchange, cause: {}, ...facts }, body);
    return exchange;
  }

  #see(observation, content = '') {
    const bytes = content instanceof Uint8Array ? content : new TextEncoder().encode(asText(content));
    this.#observations.push({ address: this.#address, observation, bytes, time: this.#time++ });
  }
}
