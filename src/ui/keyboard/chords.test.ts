import { expect, test } from 'vitest';
import { chordOf, chordsFor, worksInFields } from './chords';

const stroke = (key, code, held = '') => ({
  key,
  code,
  ctrlKey: held.includes('Ctrl'),
  metaKey: held.includes('Meta'),
  altKey: held.includes('Alt'),
  shiftKey: held.includes('Shift'),
  getModifierState: (name) => held.includes(name),
});

test.each([
  ['US', stroke('j', 'KeyJ'), 'j'],
  ['US', stroke('J', 'KeyJ', 'Shift'), 'Shift+J'],
  ['US with Caps Lock', stroke('J', 'KeyJ'), 'j'],
  ['US', stroke('?', 'Slash', 'Shift'), '?'],
  ['US', stroke('+', 'Equal', 'Shift'), '+'],
  ['German', stroke('/', 'Digit7', 'Shift'), '/'],
  ['German', stroke('[', 'Digit8', 'Ctrl AltGraph'), '['],
  ['French', stroke('a', 'KeyQ'), 'a'],
  ['French', stroke('1', 'Digit1', 'Shift'), '1'],
  ['French', stroke('é', 'Digit2'), '2'],
  ['Russian', stroke('л', 'KeyK', 'Ctrl'), 'Mod+K'],
  ['Russian', stroke('О', 'KeyJ', 'Shift'), 'Shift+J'],
  ['Russian', stroke('х', 'BracketLeft'), '['],
])('%s: %o is %s', (_, pressed, keys) => {
  expect(chordsFor(pressed, false)).toContain(chordOf(keys));
});

test('the character counts before the place of its key', () => {
  expect(chordsFor(stroke('j', 'KeyC'), false)).toEqual(['J']);
  expect(chordsFor(stroke('-', 'Digit6'), false)).toEqual(['-', '6']);
});

test('a letter typed with AltGr is no Alt chord', () => {
  expect(chordsFor(stroke('ć', 'KeyC', 'Ctrl AltGraph'), false)).toEqual(['Ć']);
});

test('on a Mac, Mod is ⌘, and Option types', () => {
  expect(chordsFor(stroke('k', 'KeyK', 'Meta'), true)).toEqual(['Mod+K']);
  expect(chordsFor(stroke('k', 'KeyK', 'Ctrl'), true)).toEqual([]);
  expect(chordsFor(stroke('[', 'Digit5', 'Alt'), true)).toEqual(['[']);
  expect(chordsFor(stroke('Dead', 'KeyN', 'Alt'), true)).toContain('Alt+N');
  expect(worksInFields('Alt+N', true)).toBe(false);
});

test('fields keep what they type and edit with', () => {
  const chords = ['J', 'Shift+J', '?', 'Mod+Enter', 'Alt+ArrowLeft', 'Mod+K', 'Alt+Y', 'Shift+F6'];
  expect(chords.filter((chord) => worksInFields(chord, false))).toEqual(['Mod+K', 'Alt+Y', 'Shift+F6']);
});
