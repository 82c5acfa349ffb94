import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { base64, CARRIERS, INNOCENT, random, SECRETS } from '../../../../e2e/support/masking/secret-corpus';
import { leaks, storedBody } from '../../../../e2e/support/masking/stored-body';
import { standInIn } from './find-stand-in';
import { Secrets } from './secrets';

describe.each(Object.entries(CARRIERS))('in %s', (_, [write, read]) => {
  it('masks every secret of the corpus, moves no byte, and leaves a stand-in that can be found', async () => {
    const faults = [];
    for (const [text, ...secrets] of SECRETS) {
      const wire = write(text);
      const stored = await storedBody(wire);
      expect(Buffer.byteLength(stored)).toBe(Buffer.byteLength(wire));
      if (secrets.some((secret) => leaks(read(stored), text, secret)) || !standInIn(stored))
        faults.push(read(stored));
    }
    expect(faults).toEqual([]);
  });

  it('leaves the innocent text as it is, and finds no stand-in in it', () => {
    const changed = INNOCENT.map(write).filter(
      (wire) => new Secrets().text(wire) !== wire || standInIn(wire),
    );
    expect(changed.map((wire) => read(new Secrets().text(wire)))).toEqual([]);
  });
});

const anyCarrier = fc.constantFrom(...Object.values(CARRIERS));

it('masks the same, however chunks and writes divide a body', async () => {
  const anyText = fc.constantFrom(...SECRETS.map(([text]) => text), ...INNOCENT);
  const property = fc.asyncProperty(
    anyText,
    anyCarrier,
    fc.integer({ min: 1, max: 30 }),
    async (text, [write, read], size) => {
      // A part of a secret may have taken a number.
      const stored = async (chunkSize) =>
        read(await storedBody(write(text), chunkSize)).replace(/(?<=MASKED-|~#)\d/g, '');
      expect(await stored(size)).toBe(await stored(Infinity));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

it('keeps JSON valid, and whenever it changes a text leaves a stand-in that can be found', async () => {
  const words = 'password|api_key|token|Bearer |--token |credentials|postgres://a:|@host|<secret>|</secret>';
  const word = fc.constantFrom(...`${words}|=|: |"|'|\\|\n| |,|{|}|&|a|x1|k9Zq|é|${random(24)}`.split('|'));
  const text = fc.array(word, { maxLength: 9, size: 'max' }).map((parts) => parts.join(''));
  const value = fc.oneof(
    text,
    fc.nat(),
    fc.array(text),
    text.map(base64),
    fc.dictionary(word, text).map(JSON.stringify),
  );
  const property = fc.asyncProperty(fc.dictionary(fc.oneof(word, text), value), async (object) => {
    const wire = JSON.stringify(object);
    for (const masked of [await storedBody(wire), new Secrets().text(wire)]) {
      const pretty = JSON.stringify(JSON.parse(masked), undefined, 2);
      if (masked === wire) continue;
      expect(standInIn(masked)).toBeDefined();
      expect(standInIn(base64(`A file that holds\n${masked}`))).toBeDefined();
      // Parsing turns the number into a plain zero, which is why Wirelens lays JSON out as text.
      if (!masked.includes('-0e0') && Object.keys(JSON.parse(masked)).length === Object.keys(object).length)
        expect(standInIn(pretty)).toBeDefined();
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 400 });
});

it.each([
  '{"password":"*1***"}',
  '{"password":"****"}',
  'it was *12*****.',
  '{"password":0     }',
  'Bearer MASKED-access_token-1',
])('knows the stand-in in %s', (text) => expect(standInIn(text)).toBeDefined());

it('masks a secret deep inside a large file in base64, and one that is longer than a scan', async () => {
  const [key, long] = [random(32), random(300_000)];
  const lines = 'a line of the log\n'.repeat(20_000);
  const stored = await storedBody(
    JSON.stringify({ blob: base64(`${lines}API_KEY=${key}\n${lines}`), secret: long }),
    65_537,
  );
  const { blob, secret } = JSON.parse(stored);
  expect(atob(blob).replaceAll(lines, '')).toBe(`API_KEY=${'MASKED-1'.padEnd(32, '*')}\n`);
  expect(secret.replace(/\*+$/, '')).toBe('MASKED-2');
});

it('masks a private key whose end has not come, and keeps its lines', async () => {
  const begin = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
  expect(await storedBody(`${begin}\n${random(64)}\n${random(64)}\n`)).toMatch(
    /^.*\nMASKED-1\*{56}\nMASKED-2\*{56}\n$/,
  );
});
