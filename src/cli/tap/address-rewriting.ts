/** Keeps a client on the tap, where a server tells it of the server's own address. All else passes as it came. */
import { applyEdits, visit, type Edit } from 'jsonc-parser';
import { grpcAddressAt } from '../../core/a2a/bindings/grpc';
import { interfaceIn, isCard, type AgentInterface } from '../../core/a2a/card/card';
import { verbOf } from '../../core/a2a/methods';
import { headerValue, sessionIn } from '../../core/capture/headers';
import { envelopeIn } from '../../core/framing/decode';
import { Json } from '../../core/json/json';
import { parseJson } from '../../core/json/parse';
import { isCardUrl, originOf, webUrl } from '../../core/net/address';
import { onSameHost, isPlausible } from '../../core/net/client/advertised-address';
import { editHead, type MessageHead } from './http-reader';
import type { Flow, FrameRewriter } from './forward/flow';
import { isGrpcInterface, MAX_CARD_BYTES, type GrpcPorts } from './grpc/ports';
import type { TapLog } from './log';
import type { TappedRequest } from './log-decoder';

/** Returns the address that the client is to get. With an `obstacle` that is the same one, and a row says why. */
type Rewrite = (address: string, where: string, about?: About) => string;

interface About {
  obstacle?: string | undefined;
  /** Set for the address of a gRPC interface. */
  grpc?: { entry: AgentInterface; card: Json } | undefined;
}

const CARD_PATH = /\/(agent(-card)?\.json|extendedAgentCard|v1\/card)$/;
const CARD_ADDRESS = /^(result\/)?((supported|additional)Interfaces\/\d+\/)?url$/;
/** How the lines of an `endpoint` event with an absolute address can start. */
const ENDPOINT_LINES = ['event:endpoint', 'data:http://', 'data:https://', 'data://', 'id:', 'retry:', ':'];
const MAX_EVENT_BYTES = 65_536;

export const rewriteLocation = (head: MessageHead, rewrite: Rewrite): MessageHead =>
  headerValue(head.headers, 'location') === undefined
    ? head
    : editHead(head, ([name, value]) =>
        name.toLowerCase() === 'location' ? rewrite(value, 'redirect') : value,
      );

/** For a response that may be an agent's card, or the stream of HTTP+SSE. */
export function addressFrameRewriter(
  { format, log: { request } }: Pick<Flow, 'format' | 'log'>,
  { status, requestText, server }: { status: number; requestText: string; server: URL },
  rewrite: Rewrite,
): FrameRewriter | undefined {
  if (format.framing === 'sse')
    return request.method === 'GET' && !sessionIn(request.headers) ? endpointRewriter(rewrite) : undefined;
  return status === 200 && asksForCard(request, requestText, server) ? cardRewriter(rewrite) : undefined;
}

/** `tapHost` is the host by which the client knows the tap. */
export function addressRewriter(
  { server, log, grpcPorts }: { server: URL; log: TapLog; grpcPorts: GrpcPorts },
  tapHost: string,
): Rewrite {
  function leave(address: string, where: string, why: string): string {
    log.note('the client may leave the tap', `The ${where} names ${address}, and was left as it is: ${why}.`);
    return address;
  }
  function change(address: string, where: string, rewritten: string): string {
    log.note('address rewritten', `The ${where} names ${address}. The client was given ${rewritten}`);
    return rewritten;
  }
  return (address, where, { obstacle, grpc } = {}) => {
    if (grpc) {
      const rewritten = grpcAddressAt(tapHost, address);
      if (rewritten === address) return address;
      const why = grpcPorts.adopt(grpc.entry, grpc.card);
      return why ? leave(address, where, why) : change(address, where, rewritten);
    }
    // A relative address leads back to the tap by itself.
    const advertised = /^(\w+:)?\/\//.test(address) && webUrl(address, server.href);
    const tap = webUrl(`http://${tapHost}`);
    if (!advertised || !tap || advertised.host === tap.host) return address;
    const isOwn = originOf(advertised.href) === originOf(server.href);
    // A redirect to loopback is more likely a sign-in's way back to the client than the server's mistake.
    if (!isOwn && (where === 'redirect' || isPlausible(advertised, server))) {
      log.note(
        'the client may leave the tap',
        `The ${where} names ${address}. The tap dials only ${server.origin}, so that was left as it is.`,
      );
      return address;
    }
    return obstacle
      ? leave(address, where, obstacle)
      : change(address, where, onSameHost(advertised, tap).href);
  };
}

function asksForCard(request: TappedRequest, requestText: string, server: URL): boolean {
  const envelope = requestText.includes('Card') ? envelopeIn(requestText) : undefined;
  if (envelope?.type === 'request') return verbOf(envelope.method) === 'card';
  if (!/card|\.json/i.test(request.url)) return false;
  const path = request.url.replace(/^\w+:\/\/[^/]*|\?.*/g, '');
  return CARD_PATH.test(path) || (isCardUrl(server) && path === server.pathname);
}

const cardRewriter = (rewrite: Rewrite): FrameRewriter => ({
  maxFrameBytes: MAX_CARD_BYTES,
  rewrite({ bytes }) {
    const card = bytes.toString();
    const changed = rewriteCard(card, rewrite);
    return changed === card ? bytes : Buffer.from(changed);
  },
});

/** Changes the addresses of a card's interfaces, and no other byte. */
export function rewriteCard(text: string, rewrite: Rewrite): string {
  const parsed = parseJson(text);
  const json = Json.of(parsed.ok ? parsed.value : undefined, text);
  const card = [json, json.get('result')].find(isCard);
  if (!json.plain || !card) return text;
  const edits: Edit[] = [];
  const where = text.includes('"signatures"') ? 'card, whose signature a change breaks,' : 'card';
  visit(text, {
    onLiteralValue(value: unknown, offset, length, _line, _column, path) {
      if (typeof value !== 'string' || !CARD_ADDRESS.test(path().join('/'))) return;
      const holder = path()
        .slice(0, -1)
        .reduce((outer, key) => outer.at(key), json);
      const entry = { ...interfaceIn(card, holder), url: value };
      const rewritten = rewrite(value, where, { grpc: isGrpcInterface(entry) ? { entry, card } : undefined });
      if (rewritten !== value) edits.push({ offset, length, content: JSON.stringify(rewritten) });
    },
  });
  return applyEdits(text, edits);
}

/** The `endpoint` event is a stream's first, so bytes wait only while they may be part of one that names a host. */
function endpointRewriter(rewrite: Rewrite): FrameRewriter {
  let isPastFirstEvent = false;
  return {
    maxFrameBytes: MAX_EVENT_BYTES,
    wants: (start) => !isPastFirstEvent && mayNameHost(start.toString('latin1')),
    rewrite({ type, text, sse, bytes }, obstacle) {
      if (isPastFirstEvent || type !== 'event' || text === undefined) return bytes;
      isPastFirstEvent = true;
      if (sse?.event !== 'endpoint') return bytes;
      // In Latin-1, every other byte comes back as it was.
      const changed = bytes
        .toString('latin1')
        .replace(/(?<=^data: *)\S+/m, (address) => rewrite(address, 'endpoint event', { obstacle }));
      return Buffer.from(changed, 'latin1');
    },
  };
}

/** Whether an event, or the start of one, could be an `endpoint` with an absolute address. */
const mayNameHost = (event: string): boolean =>
  event.split(/[\r\n]+/).every((line) => {
    const field = line.replace(/: +/, ':').toLowerCase();
    return ENDPOINT_LINES.some((start) => start.startsWith(field) || field.startsWith(start));
  });
