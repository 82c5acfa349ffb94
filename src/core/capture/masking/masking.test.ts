import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Capture } from '../capture';
import { entriesOf } from '../entries';
import { SEGMENT_SIZE } from '../segment-store';
import { CaptureMask } from './capture-mask';
import { maskDraft } from './mask-draft';
import { maskHeader, maskRecord } from './mask-record';
import { Secrets } from './secrets';

const TOKEN = 'sk-4f9a2c71e8/d0b6+5e3';

describe('in a text', () => {
  it.each([
    [
      '{"access_token": "abc", "token_type": "Bearer"}',
      '{"access_token": "MASKED-1", "token_type": "Bearer"}',
    ],
    ['{"text":"{\\"apiKey\\":\\"abc\\"}"}', '{"text":"{\\"apiKey\\":\\"MASKED-1\\"}"}'],
    ['{"password":"a\\"b"}', '{"password":"MASKED-1"}'],
    ['grant_type=x&code=abc&code_verifier=def', 'grant_type=x&code=MASKED-1&code_verifier=MASKED-2'],
    ['data: /messages?sessionId=abc\n', 'data: /messages?sessionId=MASKED-1\n'],
    [
      'https://me:abc@host/?page=2#access_token=abc',
      'https://me:MASKED-1@host/?page=2#access_token=MASKED-1',
    ],
    ['{"pushNotificationConfig":{"token":"abc"}}', '{"pushNotificationConfig":{"token":"MASKED-1"}}'],
    [
      '{"db_password":"abc","secretAccessKey":"def"}',
      '{"db_password":"MASKED-1","secretAccessKey":"MASKED-2"}',
    ],
    [
      JSON.stringify({ text: JSON.stringify({ MY_TOKEN: 'a/"b' }, undefined, 1) }),
      JSON.stringify({ text: '{\n "MY_TOKEN": "MASKED-1"\n}' }),
    ],
    ['{"Authorization":["Bearer abc"]}', '{"Authorization":["Bearer MASKED-1"]}'],
    ['{"name":"X-Auth-Token","value":"abc"}', '{"name":"X-Auth-Token","value":"MASKED-1"}'],
    ['{"password":12345678,"body":"client_secret=abc"}', '{"password":-0e0,"body":"client_secret=MASKED-1"}'],
    ['PATH=/bin OPENAI_API_KEY=abc', 'PATH=/bin OPENAI_API_KEY=MASKED-1'],
    ['https://0123456789abcdef@host/?a=1&amp;sig=abc', 'https://MASKED-1@host/?a=1&amp;sig=MASKED-2'],
    [
      'to=https%3A%2F%2Fhost%3Faccess_token%3Dabc%26a%3D1',
      'to=https%3A%2F%2Fhost%3Faccess_token%3DMASKED-1%26a%3D1',
    ],
    [`Use ghp_${'a1'.repeat(18)} or eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln`, 'Use MASKED-1 or MASKED-2'],
    [
      '{"url":"u","token":"abc","authentication":{"credentials":"def"}}',
      '{"url":"u","token":"MASKED-1","authentication":{"credentials":"MASKED-2"}}',
    ],
    ['{"apiKey":["abc","def"],"b":"c"}', '{"apiKey":["MASKED-1","MASKED-2"],"b":"c"}'],
  ])('masks %s', (text, masked) => expect(new Secrets().text(text)).toBe(masked));

  it.each([
    '{"progressToken":"op1","nextPageToken":"p2","maxTokens":100,"error":{"code":-32600}}',
    '{"properties":{"password":{"type":"string"}},"required":["password"]}',
    'https://host/?author=me&max_tokens=5',
    'git@host, exit code=1, sk-learn-is-a-library-for-python',
  ])('leaves %s', (text) => expect(new Secrets().text(text)).toBe(text));

  it('masks every value under a key that the user names, and leaves JSON', () => {
    const masked = new Secrets({ keys: ['Who'] }).text('{"who":{"names":["Ann"],"age":41},"what":"tea"}');
    expect(JSON.parse(masked)).toEqual({ who: { names: ['MASKED-1'], age: -0 }, what: 'tea' });
  });

  it('knows a credential again in any spelling', () => {
    const secrets = new Secrets();
    maskHeader(['Authorization', `Bearer ${TOKEN}`], secrets);
    const spellings = [TOKEN, encodeURIComponent(TOKEN), TOKEN.replace('/', '\\/'), `${TOKEN.slice(0, 15)}…`];
    expect(secrets.text(spellings.join(' '))).toBe('MASKED-1 MASKED-1 MASKED-1 MASKED-1…');
  });
});

it.each([
  ['Authorization', 'Basic bWU6YWJj', 'Basic MASKED-1'],
  ['Authorization', 'ApiKey abc', 'ApiKey MASKED-1'],
  ['Cookie', 'a=1; b=2', 'a=MASKED-1; b=MASKED-2'],
  ['Set-Cookie', 'sid=abc; Path=/; HttpOnly', 'sid=MASKED-1; Path=/; HttpOnly'],
  ['Mcp-Session-Id', 's1', 'MASKED-1'],
  ['Location', '/back?code=abc&state=s', '/back?code=MASKED-1&state=s'],
  ['WWW-Authenticate', 'Bearer realm="x"', 'Bearer realm="x"'],
  ['Access-Control-Allow-Credentials', 'true', 'true'],
])('the header %s: %s becomes %s', (name, value, masked) => {
  expect(maskHeader([name, value], new Secrets())).toEqual([name, masked]);
});

it('masks a key in the path of the address that the user gave', () => {
  const record = { type: 'connection', address: 'https://host/s/Zk39dLq0a8sV72mXp1Rw64Tn/mcp' };
  expect(maskRecord(record, new Secrets()).address).toBe('https://host/s/MASKED-1/mcp');
});

it('gives a long secret its old number after a reload, and a new one no number that was given', () => {
  const before = new Secrets();
  for (const value of ['short', TOKEN]) before.standIn(value, 'name');
  expect(JSON.stringify(before.numbering)).toMatch(/^{"count":2,"given":\[\[\d{1,8},2]]}$/);
  const after = new Secrets({}, before.numbering);
  expect([`${TOKEN}2`, TOKEN].map((value) => after.standIn(value, 'name'))).toEqual(['MASKED-3', 'MASKED-2']);
});

it('masks a plain word only under its name, since the protocol may use it too', () => {
  const secrets = new Secrets();
  expect(maskHeader(['X-Session-Mode', 'stream'], secrets)[1]).toBe('MASKED-1');
  expect(secrets.text('text/event-stream')).toBe('text/event-stream');
});

it('never forgets the user’s key, however many or however long the server’s secrets are', () => {
  const secrets = new Secrets();
  maskRecord({ type: 'connection', address: 'http://host/', headers: [['X-Tenant', TOKEN]] }, secrets);
  for (let count = 0; count < 600; count++) maskHeader(['Set-Cookie', `id=0123456789-${count}`], secrets);
  expect(secrets.text(`{"secret":"${'1a'.repeat(500_000)}"} ${TOKEN}`)).toMatch(
    /^{"secret":"MASKED-\d+"} MASKED-1$/,
  );
});

it.each([
  ['{"password":"hunter2', '{"password":"MASKED-1'],
  ...['{"password": "§', "{'password': '§", 'DB_PASSWORD="§', "export API_KEY='§"].map((typed) =>
    ['hunter2', 'MASKED-1'].map((value) => `{\n  "code": ${JSON.stringify(typed.replace('§', value))}\n}`),
  ),
  ['say "hi"', 'say "hi"'],
  [{ headerLines: 'Bearer abc\nA: b' }, { headerLines: '\nA: b' }],
])('masks the half-typed %j', (draft, masked) => expect(maskDraft(draft, new Secrets())).toEqual(masked));

it('masks a draft, and learns nothing from it', () => {
  const known = new Secrets();
  const draft = { address: 'http://host/?key=abc', headerLines: `X-Mine: ${TOKEN}\nAccept: text/plain` };
  expect(maskDraft(draft, known)).toEqual({
    address: 'http://host/?key=MASKED-1',
    headerLines: 'X-Mine: MASKED-2\nAccept: text/plain',
  });
  expect(known.known.learned).toBe(0);
});

it('masks a secret wherever chunks, segments and writes divide it, moves no byte, and can undo that', async () => {
  const text = `é {"refresh_token":"0123456789abcdef"} and ${TOKEN}.`;
  const body = Buffer.from(text);
  const property = fc.asyncProperty(
    fc.nat(body.length),
    fc.array(fc.tuple(fc.integer({ min: 1, max: 20 }), fc.boolean()), { minLength: 1 }),
    async (beforeEdge, turns) => {
      const capture = new Capture();
      const mask = new CaptureMask(capture, new Secrets());
      const [records, stored] = [[], []];
      async function write() {
        const step = await mask.step();
        records.push(...step.records);
        for (const index of step.segments) stored[index] = await mask.segment(index);
      }
      const request = { type: 'request', exchange: 1, headers: [['X-Api-Key', TOKEN]] };
      capture.append(request, Buffer.alloc(SEGMENT_SIZE - beforeEdge, ' '));
      for (let start = 0, turn = 0; start < body.length; turn++) {
        const [size, isWritten] = turns[turn % turns.length];
        capture.append({ type: 'chunk', exchange: 1 }, body.subarray(start, (start += size)));
        if (isWritten) await write();
      }
      await write();

      async function bodyFrom(load) {
        const chunks = [];
        for await (const [, bytes] of entriesOf(records, load)) chunks.push(bytes);
        return Buffer.concat(chunks.slice(1)).toString();
      }
      expect(await bodyFrom(async (index) => stored[index])).toBe(
        'é {"refresh_token":"MASKED-2********"} and MASKED-1**************.',
      );
      expect(await bodyFrom(async (index) => mask.unmasked(stored[index].slice(), index))).toBe(text);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

it('finds a server’s secret again after thousands of others', () => {
  const secrets = new Secrets();
  const keys = Array.from({ length: 5000 }, (_, index) => `shop-key-${index}-4f9a`);
  for (const key of keys) secrets.text(`{"apiKey":"${key}"}`);
  expect(secrets.text(`${keys[0]} and ${keys[4321]}, not shop-key-5000-4f9a`)).toBe(
    'MASKED-1 and MASKED-4322, not shop-key-5000-4f9a',
  );
});

it('forgets a server’s oldest secrets past its capacity, and never the user’s', () => {
  const secrets = new Secrets({}, undefined, { capacity: 100 });
  maskRecord({ type: 'connection', address: 'http://host/', headers: [['X-Api-Key', TOKEN]] }, secrets);
  for (let count = 0; count < 1000; count++) maskHeader(['Mcp-Session-Id', `session-${count}-4f9a`], secrets);
  expect(secrets.masked.length).toBeLessThanOrEqual(101);
  expect(secrets.text(`session-0-4f9a session-999-4f9a ${TOKEN}`)).toMatch(
    /^session-0-4f9a MASKED-1001 MASKED-\d+$/,
  );
});

it.each([
  [{ json: '{"password": 123456}' }, { json: '{"password": "MASKED-1"}' }],
  [
    { typed: { '/password': 'hunter2', '/city': 'Oslo' } },
    { typed: { '/password': 'MASKED-1', '/city': 'Oslo' } },
  ],
  [{ base64: btoa('DB_PASSWORD="hunter2-x"') }, { base64: btoa('DB_PASSWORD="MASKED-1*"') }],
  [
    { isHex: true, body: Buffer.from('pwd=hunter22').toString('hex') },
    { isHex: true, body: Buffer.from('pwd=MASKED-1').toString('hex') },
  ],
])('masks the draft %j for the store, and leaves it for the tab', (draft, masked) => {
  expect(maskDraft(draft, new Secrets())).toEqual(masked);
  expect(maskDraft(draft, new Secrets(), 'credentials')).toEqual(draft);
});

it('takes a payload’s value that holds a credential for a credential', () => {
  const secrets = new Secrets();
  maskRecord({ type: 'connection', address: 'http://host/', headers: [['X-Api-Key', TOKEN]] }, secrets);
  expect([`app:${TOKEN}`, 'app:hunter2'].map((value) => secrets.isCredential(value))).toEqual([true, false]);
});

it('masks the echo of a tapped client’s token, however plain', () => {
  const secrets = new Secrets();
  maskHeader(['Authorization', 'Bearer letmein'], secrets);
  expect(secrets.text('letmein is wrong')).toBe('MASKED-1 is wrong');
});

it('masks the echo of a password that is one word, unless the word is a product’s', () => {
  const text = '{"password":"swordfish","db_password":"postgres"} swordfish failed on postgres';
  expect(new Secrets().text(text)).toBe(
    '{"password":"MASKED-1","db_password":"MASKED-2"} MASKED-1 failed on postgres',
  );
});
