import type { ByteStream } from '../../capture/byte-stream';
import type { Capture } from '../../capture/capture';
import type { MessageDirection } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { jsonOf, type Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { elementsOf } from '../../json/text';
import { contentsOf, frameOf } from '../exchanges/frame-contents';
import type { Intervention, Span } from '../interventions/intervention';
import type { Model } from '../model';
import { joined } from '../phrases';
import type { Caption, Protocol } from '../protocol';
import { frameCaption } from './captions';

export interface Payload {
  bytes: Uint8Array;
  frame: Frame;
  decoded: Decoded;
  /** As it was on the wire. */
  text: string;
  json: Json | undefined;
  envelope: Envelope | undefined;
}

interface InterventionBytes {
  original: Uint8Array;
  delivered: { dir: MessageDirection; bytes: Uint8Array }[];
}

/** Reads rows back from the capture's bytes. */
export class Payloads {
  readonly #capture: Capture;

  /** The rows of a batch share one frame, which would otherwise be parsed once for each. */
  #lastBatch: { firstRow: number; bytes: Uint8Array; frame: Frame; contents: Decoded[] } | undefined;

  constructor(
    capture: Capture,
    readonly model: Model,
  ) {
    this.#capture = capture;
  }

  /** The body that a row's bytes lie in. */
  bodyOf(row: number): ByteStream | undefined {
    const { exchange, from, framing } = this.model.rows.classOf(row);
    if (!exchange || !from || !framing) return undefined;
    return this.#capture.body(exchange.request.exchange, framing === 'stderr' ? framing : from);
  }

  /** Absent for a row that stands for no bytes. */
  async read(row: number): Promise<Payload | undefined> {
    const { rows } = this.model;
    const { exchange, from, framing, item = 0 } = rows.classOf(row);
    if (!exchange || !from || !framing) return undefined;
    let parsed = this.#lastBatch;
    if (parsed?.firstRow !== row - item) {
      const bytes = await this.bodyOf(row)!.read(rows.start(row), rows.size(row));
      const frame = frameOf(exchange, from, framing, bytes);
      parsed = { firstRow: row - item, bytes, frame, contents: contentsOf(frame, exchange, from) };
      if (parsed.contents.length > 1) this.#lastBatch = parsed;
    }
    const { bytes, frame, contents } = parsed;
    const decoded = contents[item] ?? { type: 'empty' };
    const json = jsonOf(decoded);
    const text = json?.text ?? frame.text ?? frame.sse?.stray ?? '';
    return {
      bytes,
      frame,
      decoded,
      text,
      json,
      envelope: decoded.type === 'message' ? decoded.envelope : undefined,
    };
  }

  /** The JSON text of a message's row. Unlike `read` it parses nothing, which for a large message takes long. */
  async jsonText(row: number): Promise<string> {
    const { rows } = this.model;
    const { exchange, from, framing, item = 0 } = rows.classOf(row);
    const bytes = await this.bodyOf(row)!.read(rows.start(row), rows.size(row));
    const { text = '' } = frameOf(exchange!, from!, framing!, bytes);
    // A list is a batch, unless it is the answer of a REST binding.
    return (exchange?.request.restMethod === undefined && elementsOf(text)[item]) || text;
  }

  /** The result of a JSON-RPC response, or all of a document such as an agent's card. */
  async result(row: number): Promise<Json | undefined> {
    const { envelope, json } = (await this.read(row)) ?? {};
    if (!envelope) return json;
    return envelope.type === 'result' ? envelope.result : undefined;
  }

  /** The payload as it was on the wire; for a row without one, what the row says, and then an intervention's messages. */
  async text(row: number): Promise<string> {
    const payload = await this.read(row);
    if (payload) return payload.text;
    const { label, summary } = await this.caption(row);
    const { intervention } = this.model.rows.classOf(row);
    if (!intervention) return joined(label, summary);
    const { original, delivered } = await this.ofIntervention(intervention);
    const messages = [original, ...delivered.map(({ bytes }) => bytes)].map((bytes) => decodeUtf8(bytes));
    return [joined(label, summary), ...new Set(messages)].join('\n');
  }

  async ofIntervention({ exchange, original, delivered }: Intervention): Promise<InterventionBytes> {
    const body = this.#capture.body(exchange, 'tap');
    const read = ({ start, size }: Span): Promise<Uint8Array> => body.read(start, size);
    return {
      original: await read(original),
      delivered: await Promise.all(
        delivered.map(async (span) => ({ dir: span.dir, bytes: await read(span) })),
      ),
    };
  }

  async caption(row: number): Promise<Caption> {
    const atHand = this.captionAtHand(row);
    if (atHand) return atHand;
    const { frame, decoded } = (await this.read(row))!;
    return frameCaption(frame, decoded, this.model.rows.classOf(row), this.protocolOf(row));
  }

  /** A row's caption, unless its bytes must be waited for. For a small message, that takes longer than parsing it. */
  captionAtHand(row: number): Caption | undefined {
    const { rows } = this.model;
    const [kept, rowClass] = [rows.captions.get(row), rows.classOf(row)];
    if (kept || rowClass.item) return kept;
    const bytes = this.bodyOf(row)?.view(rows.start(row), rows.size(row));
    if (!bytes) return undefined;
    const { exchange, from, framing } = rowClass;
    const frame = frameOf(exchange!, from!, framing!, bytes);
    return frameCaption(frame, contentsOf(frame, exchange!, from!)[0]!, rowClass, this.protocolOf(row));
  }

  protocolOf(row: number): Protocol | undefined {
    const { exchange, connection } = this.model.rows.classOf(row);
    const id = exchange ? exchange.request.protocol : connection.identity?.protocol;
    return id && this.model.protocols[id];
  }
}
