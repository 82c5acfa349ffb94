import type { Side } from '../../capture/records';
import { decodeFrame, type Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { asRestMessage } from '../../framing/rest';
import { isHttpError, redirectTarget, type Exchange } from './exchange';

/** What a frame holds, read as its exchange's binding means it. */
export function contentsOf(frame: Frame, exchange: Exchange, from: Side): Decoded[] {
  const contents = decodeFrame(frame);
  const { restMethod: method, channel } = exchange.request;
  const isRequest = from === 'client';
  if (!isRequest && exchange.response?.isProvisional) return contents.map(asDocument);
  if (method === undefined || (isRequest ? channel : redirectTarget(exchange))) return contents;
  const place = { method, isRequest, isHttpError: !isRequest && isHttpError(exchange) };
  return contents.map((decoded) => asRestMessage(frame, decoded, place));
}

const asDocument = (decoded: Decoded): Decoded =>
  decoded.type === 'message' ? { type: 'document', json: decoded.envelope.json } : decoded;
