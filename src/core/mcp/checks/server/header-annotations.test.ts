import { expect, it } from 'vitest';
import { findingsOf, heard, talk, tool } from '../../../../../e2e/support/transcripts/mcp-payloads';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { HEADER_ANNOTATIONS } from './tool-listings';

const marked = (name = 'Region', type = 'string') => ({ type, 'x-mcp-header': name });
const taking = (schema) => tool({ inputSchema: { type: 'object', ...schema } });
const listing = (properties, revision) => (wire) => talk(wire, revision).list(taking({ properties }));

testRules(HEADER_ANNOTATIONS.rules, {
  'mcp-header-annotation': {
    trips: {
      'an empty name': listing({ a: marked('') }),
      'a line break': listing({ a: marked('Region\n') }),
      'a name that is no string': listing({ a: marked(true) }),
      'one name in two cases': listing({ a: marked('Region'), b: { properties: { c: marked('REGION') } } }),
      'a number': listing({ a: marked('Size', 'number') }),
      'an object': listing({ a: marked('Size', ['object', 'null']) }),
      'an array’s items': listing({ a: { type: 'array', items: { properties: { b: marked() } } } }),
      'a branch': listing({ a: { anyOf: [marked(), { type: 'null' }] } }),
      'a definition': (wire) => talk(wire).list(taking({ $defs: { a: marked() } })),
      'the whole schema': (wire) => talk(wire).list(taking({ 'x-mcp-header': 'All' })),
    },
    passes: {
      'each primitive, nested too': listing({
        a: marked('A'),
        b: marked('B', 'integer'),
        c: { properties: { d: marked('D', 'boolean') } },
      }),
      'a string that may be null': listing({ a: marked('A', ['string', 'null']) }),
      'one name in two tools': (wire) =>
        talk(wire).list(taking({ properties: { a: marked() } }), {
          ...taking({ properties: { a: marked() } }),
          name: 'other',
        }),
      'a property or a default that only has the name': listing({
        'x-mcp-header': { type: 'object', default: marked('') },
      }),
      'an older revision': listing({ a: marked('') }, '2025-11-25'),
    },
  },
});

it('points at the annotation', async () => {
  expect(
    findingsOf(await heard(listing({ a: { items: marked() } })), HEADER_ANNOTATIONS.rules),
  ).toMatchObject([
    {
      path: 'result.tools[0].inputSchema.properties.a.items["x-mcp-header"]',
      message: expect.stringContaining('under items'),
    },
  ]);
});
