import { expect, test } from 'vitest';
import { TypingEchoes } from './typing-echoes';

function afterTyping(...texts: string[]): TypingEchoes {
  const echoes = new TypingEchoes();
  for (const text of texts) echoes.expect(text);
  return echoes;
}

test('recognizes echoes that arrive late, or skip some keys', () => {
  const echoes = afterTyping('a', 'ab', 'abc');
  expect(['a', 'abc'].map((value) => echoes.recognize(value))).toEqual([true, true]);
});

test('takes a return to earlier text for a new value', () => {
  const echoes = afterTyping('a', 'ab');
  expect(['ab', 'a'].map((value) => echoes.recognize(value))).toEqual([true, false]);
});

test('expects no echo once a new value has replaced the text', () => {
  const echoes = afterTyping('a');
  expect(['other', 'a'].map((value) => echoes.recognize(value))).toEqual([false, false]);
});
