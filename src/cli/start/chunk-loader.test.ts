import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beforeEach, expect, it } from 'vitest';
import { scratchFolder } from '../../../e2e/support/in-process/command';
import { ChunkLoader } from './chunk-loader';

let scratch;
beforeEach(() => {
  scratch = scratchFolder();
});

/** One run of a command whose chunks are in the scratch folder. */
function run(name = './a.js') {
  const loader = new ChunkLoader(scratch.folder, createRequire(import.meta.url));
  const text = loader.load(name).text();
  loader.saveCaches();
  return { text, hasCompiled: loader.hasCompiled };
}

const writeChunk = (word) => scratch.write('a.js', `exports.text = () => '${word}'; // The last line.`);
const caches = () => readdirSync(scratch.folder).filter((name) => name.endsWith('.cache'));

it('runs each chunk once, with Node’s modules, and from its cache the next time', () => {
  scratch.write('b.js', `exports.name = require('node:path').basename(__filename) + ' é';`);
  scratch.write(
    'a.js',
    `exports.text = () => require('./b.js') === require('./b.js') && require('./b.js').name;`,
  );
  expect([run(), run()]).toEqual([
    { text: 'b.js é', hasCompiled: true },
    { text: 'b.js é', hasCompiled: false },
  ]);
  expect(caches()).toHaveLength(2);
});

it('does not run the cache of another source of the same length', () => {
  writeChunk('old');
  run();
  writeChunk('new');
  expect(run()).toEqual({ text: 'new', hasCompiled: true });
});

it.each([
  ['empty', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, 100)],
  ['changed', (bytes) => Buffer.from(bytes.toString('latin1').replace('good', 'evil'), 'latin1')],
])('replaces a cache that is %s', (_, damage) => {
  writeChunk('good');
  run();
  const path = scratch.path(caches()[0]);
  writeFileSync(path, damage(readFileSync(path)));
  expect([run(), run()]).toEqual([
    { text: 'good', hasCompiled: true },
    { text: 'good', hasCompiled: false },
  ]);
});

it('goes on, and leaves nothing behind, where a cache cannot be written', () => {
  writeChunk('good');
  mkdirSync(scratch.path(`a.js.${process.version}-${process.arch}.cache`));
  expect([run().text, run().text, caches().length]).toEqual(['good', 'good', 1]);
});

it('fails each time that a broken chunk is asked for', () => {
  scratch.write('a.js', `throw new Error('broken');`);
  const { load } = new ChunkLoader(scratch.folder, () => {});
  for (const _ of [1, 2]) expect(() => load('./a.js')).toThrow('broken');
});
