import { describe, expect, it } from 'vitest';
import { FOURTH_INNOCENT, FOURTH_SECRETS } from '../../../../e2e/support/masking/everyday-corpus';
import { leaks, storedBody } from '../../../../e2e/support/masking/stored-body';
import { secretsOfCommand } from './known/given-secrets';
import { Secrets } from './secrets';

const masked = async (text) => JSON.parse(await storedBody(JSON.stringify({ text }))).text;

it('misses no everyday secret but those that read as prose or code', async () => {
  const missed = [];
  for (const [text, ...secrets] of FOURTH_SECRETS) {
    const stored = await masked(text);
    if (secrets.some((secret) => leaks(stored, text, secret))) missed.push(text);
  }
  expect(missed).toEqual([
    'db.password = Winter.Is.Coming',
    '{"password":"The quick brown fox"}',
    'machine api.example.com login ann password marmalade',
    '{"element":"Password field","ref":"e12","text":"marmalade7!"}',
    'DB_PASSWORD=blue heron 42\nPORT=1',
  ]);
});

it('changes no everyday text but those that read as a secret', async () => {
  const changed = [];
  for (const text of FOURTH_INNOCENT) if ((await masked(text)) !== text) changed.push(text);
  expect(changed).toEqual([
    'src/auth/password:12: warning',
    'Bearer authentication failed; Bearer token_type unsupported',
    '{"password":"Passwort","forgotPassword":"Passwort vergessen?"}',
  ]);
});

it('masks a password in a Markdown table', async () =>
  expect(await masked('| password | hunter2x |')).toBe('| password | MASKED-1 |'));

it('tells an entry of YAML from the last member of an object in code', async () => {
  const code = 'const user = {\n  password: hashedPassword\n};';
  expect(await masked(code)).toBe(code);
  expect(await masked('user:\n  password: hashedPassword\n')).toBe('user:\n  password: MASKED-1******\n');
});

describe('of a command', () => {
  it('takes neither a login session nor a setting for a secret', () => {
    const inherited = { XDG_SESSION_ID: '347', CONTEXT_TOKENS: '8000', API_TOKEN: 'marmalade' };
    expect(secretsOfCommand({ args: ['--auth', 'oauth', '--tokens=1000'] }, inherited)).toEqual([
      ['marmalade', 'API_TOKEN'],
    ]);
  });

  it('leaves a number that only happens to equal a very short secret', () => {
    const secrets = new Secrets();
    secrets.known.learn('123', '--password', 'given');
    expect(secrets.text('{"count":123,"note":"try 123"}')).toBe('{"count":123,"note":"try MASKED-1"}');
  });
});
