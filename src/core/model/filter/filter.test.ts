import { expect, it } from 'vitest';
import { parseFilter } from './filter';

const row = {
  kind: 'request',
  from: 'client',
  method: 'tools/call',
  connection: { id: 'c1', name: 'quotes' },
  operation: { id: 'op1', taskId: '7c1e99' },
};
const model = {
  operations: new Map([['op1', row.operation]]),
  connections: new Map([['c1', row.connection]]),
};
const TEXT = '{"a":"two words","u":"http://x:80/mcp/v1"}';

function isFound(sought) {
  if (typeof sought === 'string') return TEXT.includes(sought);
  const search = sought.search(TEXT);
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}

function matches(source) {
  const { fields, marks, texts } = parseFilter(source);
  return (
    fields.every(({ testIn, isWanted }) => testIn(model)(row) === isWanted) &&
    marks.every(({ alsoFits, isWanted }) => alsoFits(row) === isWanted) &&
    texts.every(({ sought, isWanted }) => isFound(sought) === isWanted)
  );
}

it.each([
  '',
  'method:tools/call',
  'method:tools/*',
  'method:*o*/*l',
  '-kind:comment dir:out',
  'task:7c1e conn:quo',
  '"TWO words"',
  '"a":"two',
  'http://x',
  'x:80 /mcp/v1',
  '-is:error -absent',
  '/two w\\w+/ dir:out',
  '/TWO|three/i',
  '-/^two/ /x:80\\/mcp/',
  '-"methd:x"',
])('%j matches', (source) => expect(matches(source)).toBe(true));

it.each([
  'method:tools',
  'method:tools.call',
  'method:tools/call*l',
  'dir:in',
  '-two',
  'two three',
  'state:working',
  '/TWO/',
  '-/two/',
])('%j does not match', (source) => expect(matches(source)).toBe(false));

it.each([
  ['a kind:«reqest» b', '“kind:reqest” is unknown. Use one of: request'],
  ['«method:» x', '“method:” needs a value.'],
  ['a -«methd:»ping', '“methd:” is not a field.'],
  ['is:«"error»', 'This quote is never closed.'],
  ['-method:«/^tools/i»', 'does not take a regular expression'],
  ['time:«soon»', 'is not a range'],
  ['time:«3..1»', 'ends before it starts'],
  ['a -/b«(»c/', 'This “(” is never closed.'],
  ['/b«)»/', 'closes nothing'],
  ['/«[»/', 'This “[” is never closed.'],
  ['/a|«*»/', 'nothing to repeat'],
  ['/«[z-a]»/', 'runs backwards'],
  ['/(a)«\\1»/', 'backreferences'],
  ['/a«(?=»b)/', 'Lookarounds'],
])('marks the fault in %s', (marked, message) => {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  expect(() => parseFilter(marked.replace(/[«»]/g, ''))).toThrow(
    expect.objectContaining({ start, end, message: expect.stringContaining(message) }),
  );
});
