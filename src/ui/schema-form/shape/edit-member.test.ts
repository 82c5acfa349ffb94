import { expect, test } from 'vitest';
import { editMember } from './edit-member';
import { readShape } from './read-shape';
import type { ShapeOf } from './shape';

const order = readShape({
  required: ['sku'],
  properties: { sku: { type: 'string' }, qty: { type: 'integer' } },
}) as ShapeOf<'object'>;

test('leaves the digits and the unknown members of the rest alone', () => {
  const edited = editMember(order, '{"qty":9007199254740993,"x":1.10}', {
    key: '__proto__',
    value: '0',
    optional: false,
  });
  expect(edited).toBe('{"qty":9007199254740993,"x":1.10,"__proto__":0}');
});

test('creates an absent object with its required members', () => {
  expect(editMember(order, undefined, { key: 'qty', value: '0', optional: true })).toBe('{"sku":"","qty":0}');
});

test('leaves an object out again once it is cleared, unless it is required', () => {
  const clear = (optional: boolean) =>
    editMember(order, '{"sku":"","qty":2}', { key: 'qty', value: undefined, optional });
  expect(clear(true)).toBeUndefined();
  expect(clear(false)).toBe('{"sku":""}');
});
