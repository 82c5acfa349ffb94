import { parseTree } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { parsePath, pathText } from '../../core/json/path';
import { spanAt } from './span-at';

const TEXT = '{"result":{"tools":[7,{"a.b]":null,"0":true}]}}';

it.each([
  [['result', 'tools', 0], '7'],
  [['result', 'tools', 1, 'a.b]'], '"a.b]":null'],
  [['result', 'tools', 1, '0'], '"0":true'],
  [['result', 'tools'], '"tools":['],
  [['result', 'missing', 'too'], '"result":{'],
  [[], '{'],
])('finds %j, by way of its text', (path, marked) => {
  expect(parsePath(pathText(path))).toEqual(path);
  expect(TEXT.slice(...spanAt(parseTree(TEXT), path))).toBe(marked);
});
