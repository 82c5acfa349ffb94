import { expect, it } from 'vitest';
import { parseFilter } from './filter';

const row = {
  kind: 'request',
  from: 'client',
  method: 'tools/call',
  connection: { id: 'c1', name: 'quotes' },
  operation: { id: 'op1', taskId: '7c1e99' },
};

function matches(source) {
  const { fields, texts } = parseFilter(source);
  return fields.every((test) => test(row)) && texts.every((test) => test('{"a":"two words","u":"http://x"}'));
}

it.each([
  '',
  'method:tools/call',
  'method:tools/*',
  '-kind:comment dir:out',
  'task:7c1e conn:quo',
  '"TWO words"',
  '"a":"two',
  'http://x',
  '-is:error -absent',
])('%j matches', (source) => expect(matches(source)).toBe(true));

it.each(['method:tools', 'method:tools.call', 'dir:in', '-two', 'two three', 'state:working'])(
  '%j does not match',
  (source) => expect(matches(source)).toBe(false),
);

it('names the term at fault', () => {
  expect(() => parseFilter('a kind:reqest')).toThrow(/“kind:reqest” is unknown. Use one of: request/);
  expect(() => parseFilter('method: x')).toThrow('“method:” needs a value.');
});
