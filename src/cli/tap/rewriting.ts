/** Keeps a client on the tap, where a server tells it of the server's own address. */
import { Transform } from 'node:stream';
import { applyEdits, visit, type Edit } from 'jsonc-parser';
import { isCard } from '../../core/a2a/card';
import { Json } from '../../core/json/json';
import { parseJson } from '../../core/json/parse';
import { originOf, webUrl } from '../../core/net/address';
import { beside, isPlausible } from '../../core/net/advertised-address';

export type Rewrite = (address: string, where: string) => string;

const CARD_ADDRESS = /^(result\/)?((supported|additional)Interfaces\/\d+\/)?url$/;
const COMMENTS = /^(?:(?::[^\r\n]*)?[\r\n])*/;
const BLANK_LINE = /\n\r?\n|\r\r|\n\r/;
const MAX_HELD_BYTES = 65_536;

/** `tap` is the address by which the client knows us. */
export function addressRewriter(server: URL, tap: URL, note: (title: string, text: string) => void): Rewrite {
  return (address, where) => {
    // A relative address leads back to the tap by itself.
    const advertised = /^(\w+:)?\/\//.test(address) && webUrl(address, server.href);
    if (!advertised || advertised.host === tap.host) return address;
    const isOwn = originOf(advertised.href) === originOf(server.href);
    // A redirect to loopback is more likely a sign-in's way back to the client than the server's mistake.
    if (!isOwn && (where === 'redirect' || isPlausible(advertised, server))) {
      note(
        'the client may leave the tap',
        `The ${where} names ${address}. The tap dials only ${server.origin}, so that was left as it is.`,
      );
      return address;
    }
    const rewritten = beside(advertised, tap).href;
    note('address rewritten', `The ${where} names ${address}. The client was given ${rewritten}`);
    return rewritten;
  };
}

/** Changes the addresses of a card's interfaces, and no other byte. */
export function rewriteCard(text: string, rewrite: Rewrite): string {
  const parsed = parseJson(text);
  const json = Json.of(parsed.ok ? parsed.value : undefined, text);
  if (!json.plain || !(isCard(json) || isCard(json.get('result')))) return text;
  const edits: Edit[] = [];
  const where = text.includes('"signatures"') ? 'card, whose signature a change breaks,' : 'card';
  visit(text, {
    onLiteralValue(value: unknown, offset, length, _line, _column, path) {
      if (typeof value !== 'string' || !CARD_ADDRESS.test(path().join('/'))) return;
      const rewritten = rewrite(value, where);
      if (rewritten !== value) edits.push({ offset, length, content: JSON.stringify(rewritten) });
    },
  });
  return applyEdits(text, edits);
}

/** The `endpoint` event is a stream's first. An event is held only until it is whole, and none after that one. */
export function endpointRewriter(rewrite: Rewrite): Transform {
  // As Latin-1, in which every byte comes back as it was.
  let held = '';
  let isPast = false;

  function release(): string {
    let released = '';
    while (!isPast) {
      const length = COMMENTS.exec(held)![0].length || blockLength(held);
      if (length === 0) break;
      const block = held.slice(0, length);
      held = held.slice(length);
      isPast = /^data:/m.test(block);
      released += /^event: ?endpoint$/m.test(block)
        ? block.replace(
            /^(data: *)(\S+)/m,
            (_, field: string, address: string) => field + rewrite(address, 'endpoint event'),
          )
        : block;
    }
    isPast ||= held.length > MAX_HELD_BYTES;
    if (isPast) [released, held] = [released + held, ''];
    return released;
  }

  return new Transform({
    transform(piece: Buffer, _encoding, done) {
      if (isPast) return done(null, piece);
      held += piece.toString('latin1');
      done(null, Buffer.from(release(), 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(held, 'latin1')),
  });
}

function blockLength(text: string): number {
  const blankLine = BLANK_LINE.exec(text);
  return blankLine ? blankLine.index + blankLine[0].length : 0;
}
