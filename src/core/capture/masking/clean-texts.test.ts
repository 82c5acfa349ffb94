import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskText } from './clean-texts';
import { Secrets } from './secrets';

const VALUE = 'Zq8xK2mPv7Lw4Rt9';

test('a text is masked as it would be without a memory of clean ones, whatever is learned in between', () => {
  const text = fc.constantFrom(
    'search',
    `see ${VALUE}`,
    `api_key=${VALUE}`,
    'MASKED-7***',
    'password=Hx5nB3cJd6Fs1Gy0',
  );
  const step = fc.tuple(text, fc.constantFrom('all', 'all', 'credentials', 'known'));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const [quick, plain] = [new Secrets(), new Secrets()];
      expect(steps.map(([each, scope]) => maskText(each, quick, scope))).toEqual(
        steps.map(([each, scope]) => plain.text(each, scope)),
      );
      expect(quick.masked).toEqual(plain.masked);
    }),
    { seed: 1 },
  );
});

test('a fork masks a text that was clean, once its parent has learned the secret in it', () => {
  const parent = new Secrets();
  const fork = parent.fork();
  expect(maskText(`see ${VALUE}`, fork, 'all')).toContain(VALUE);
  parent.text(`api_key=${VALUE}`);
  expect(maskText(`see ${VALUE}`, fork, 'all')).not.toContain(VALUE);
});
