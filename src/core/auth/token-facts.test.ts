import { expect, it } from 'vitest';
import { tokenFacts } from './token-facts';

it('gives a token’s claims with their own digits', () => {
  const claims = '{"sub":"zoë","uid":1234567890123456789,"org":{"ids":[9007199254740993]},"exp":1800000000}';
  const facts = tokenFacts(`e30.${Buffer.from(claims).toString('base64url')}.c2ln`);
  expect(facts.claims).toEqual({
    sub: 'zoë',
    uid: '1234567890123456789',
    org: '{"ids":[9007199254740993]}',
    exp: '1800000000',
  });
  expect(facts.expiresAt).toBe(1_800_000_000_000);
});
