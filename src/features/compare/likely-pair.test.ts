import { expect, it } from 'vitest';
import { likelyPair } from './likely-pair';

const CONNECTIONS = Object.entries({ shop: 'mcp', again: 'mcp', notes: 'mcp', agent: 'a2a' }).map(
  ([id, protocol]) => ({ id, identity: { protocol } }),
);

it.each([
  ['its own earlier listing', ['shop', 'again', 'shop'], [0, 2]],
  ['a server of the same name', ['again', 'notes', 'agent', 'shop'], [0, 3]],
  ['a server of the same protocol', ['notes', 'agent', 'shop'], [0, 2]],
  ['any other', ['shop', 'agent'], [0, 1]],
  ['nothing, if it is alone', ['shop'], []],
])('pairs a connection’s latest listing with %s', (_, listed, rows) => {
  const listings = listed.map((connection, row) => ({
    row,
    connection,
    connectionName: connection === 'again' ? 'shop' : connection,
  }));
  expect(likelyPair(listings, 'shop', CONNECTIONS)).toEqual(rows);
});
