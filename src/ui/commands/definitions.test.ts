import { expect, test } from 'vitest';
import { chordOf } from '../keyboard/chords';
import { DEFINITIONS } from './definitions';

const repeatsIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);
const definitions = Object.values(DEFINITIONS);

test('no two commands share a shortcut, however it is spelled', () => {
  expect(repeatsIn(definitions.flatMap(({ keys }) => (keys ? chordOf(keys) : [])))).toEqual([]);
});

test('no two commands share a title', () => {
  expect(repeatsIn(definitions.map(({ title }) => title))).toEqual([]);
});
