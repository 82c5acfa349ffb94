/** Keeps a client on the tap, where a server tells it of the server's own address. */
import { Transform } from 'node:stream';
import { applyEdits, visit, type Edit } from 'jsonc-parser';
import { parseJson } from '../../core/json/parse';
import { originOf, webUrl } from '../../core/net/address';
import { beside, isPlausible } from '../../core/net/advertised-address';

export type Rewrite = (address: string, where: string) => string;

const CARD_ADDRESS = /^(result\/)?((supported|additional)Interfaces\/\d+\/)?url$/;
const FIRST_EVENT = /^[^]*?^data:[^]*?(\r\n\r\n|\n\n|\r\r)/m;
const MAX_HELD_BYTES = 65_536;

/** `tap` is the address by which the client knows us. */
export function addressRewriter(server: URL, tap: URL, note: (title: string, text: string) => void): Rewrite {
  return (address, where) => {
    // A relative address leads back to the tap by itself.
    const advertised = /^(\w+:)?\/\//.test(address) && webUrl(address, server.href);
    if (!advertised || advertised.host === tap.host) return address;
    if (originOf(advertised.href) !== originOf(server.href) && isPlausible(advertised, server)) {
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
  if (!parseJson(text).ok) return text;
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

export function cardRewriter(rewrite: Rewrite): Transform {
  const pieces: Buffer[] = [];
  return new Transform({
    transform(piece: Buffer, _encoding, done) {
      pieces.push(piece);
      done();
    },
    flush(done) {
      const bytes = Buffer.concat(pieces);
      try {
        const rewritten = rewriteCard(bytes.toString(), rewrite);
        done(null, rewritten === bytes.toString() ? bytes : rewritten);
      } catch {
        // Nested too deeply to be a card.
        done(null, bytes);
      }
    },
  });
}

/** The `endpoint` event is a stream's first. Only that is held, and only until it is whole. */
export function endpointRewriter(rewrite: Rewrite): Transform {
  // As Latin-1, in which every byte comes back as it was.
  let held: string | undefined = '';
  const bytesOf = (text: string): Buffer => Buffer.from(text, 'latin1');
  return new Transform({
    transform(piece: Buffer, _encoding, done) {
      if (held === undefined) return done(null, piece);
      const text = held + piece.toString('latin1');
      const first = FIRST_EVENT.exec(text)?.[0];
      if (first === undefined && text.length < MAX_HELD_BYTES) {
        const comments = /^(?:(?::.*)?(?:\r\n|\r|\n))*/.exec(text)![0];
        held = text.slice(comments.length);
        return done(null, bytesOf(comments));
      }
      held = undefined;
      const isEndpoint = first !== undefined && /^event: ?endpoint$/m.test(first);
      done(
        null,
        bytesOf(
          isEndpoint
            ? text.replace(/(?<=^data: *)\S+/m, (address) => rewrite(address, 'endpoint event'))
            : text,
        ),
      );
    },
    flush: (done) => done(null, bytesOf(held ?? '')),
  });
}
