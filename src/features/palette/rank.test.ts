import { expect, test } from 'vitest';
import { ranked } from './rank';

const entries = ['Resend', 'Edit and send', 'Send the probes', 'Send', 'suspend'].map((title) => ({
  title,
  group: 'Row',
}));
const titles = (query) => ranked(entries, query).map(({ title }) => title);

test('puts the whole name first, then its start, then a word’s', () => {
  expect(titles(' SEND')).toEqual(['Send', 'Send the probes', 'Edit and send', 'Resend']);
});

test('takes words in any order, and the group’s name', () => {
  expect(titles('probes send')).toEqual(['Send the probes']);
  expect(titles('row edit')).toEqual(['Edit and send']);
});

test('a tool’s name does not find what would answer its call', () => {
  const tool = { title: 'hold_stock', group: 'Tool' };
  expect(ranked([{ title: 'Approve “hold_stock”', group: 'Task' }, tool], 'stock')).toEqual([tool]);
});
