import { describe, expect, test } from 'vitest';
import { compact, textAt } from '../../json/text';
import type { MessageDraft } from '../../net/client/message-draft';
import type { Dialect } from '../bindings/binding';
import { HTTP_JSON } from '../bindings/http-json';
import { JSON_RPC } from '../bindings/json-rpc';
import { VERBS } from '../methods';
import { readMessage, sendParams } from './message-draft';

const DRAFT: MessageDraft = {
  parts: [
    { type: 'text', text: 'hello' },
    { type: 'data', json: '{"id":1234567890123456789}', metadata: '{"from":"cart"}' },
    { type: 'link', url: 'https://files.invalid/a.pdf', name: 'a.pdf', mediaType: 'application/pdf' },
    { type: 'file', base64: 'AAEC', name: 'b.bin', mediaType: 'application/octet-stream' },
  ],
  metadata: '{"trace":1}',
};

const rpc = (method: string, params: string): string =>
  `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}`;

const read = (params: object): MessageDraft | undefined =>
  readMessage('http://agent.invalid/rpc', rpc('SendMessage', JSON.stringify(params)));

describe.each<Dialect>([
  { version: '1.0', binding: JSON_RPC },
  { version: '1.0', binding: HTTP_JSON },
  { version: '0.3', binding: JSON_RPC },
  { version: '0.3', binding: HTTP_JSON },
])('A2A $version over $binding.transport', (dialect) => {
  test.each([
    ['stream', undefined],
    ['block', true],
    ['poll', false],
  ] as const)('a message in mode %s is written again as it was', (mode, waits) => {
    const verb = mode === 'stream' ? 'stream' : 'send';
    const params = sendParams(dialect, DRAFT, { taskId: 't1', contextId: 'c1', waits });
    const draft =
      dialect.binding === JSON_RPC
        ? readMessage('http://agent.invalid/rpc', rpc(VERBS[verb][dialect.version], params))
        : readMessage(`http://agent.invalid/v1/message:${verb}`, params);
    expect(draft).toMatchObject({ mode, contextId: 'c1' });

    const again = sendParams(dialect, draft!, { contextId: 'c1', waits });
    const sent = JSON.parse(params);
    expect(JSON.parse(again)).toEqual({
      ...sent,
      message: { ...sent.message, messageId: expect.any(String) },
    });
    expect(textAt(again, 'message', 'messageId')).not.toBe(textAt(params, 'message', 'messageId'));
    expect(again).toContain('1234567890123456789');
  });
});

test('a push to the companion is asked for anew, and one to any other address is kept', () => {
  const pushing = (url: string): MessageDraft | undefined =>
    read({ message: { parts: [{ text: 'hi' }] }, configuration: { taskPushNotificationConfig: { url } } });
  expect(pushing('http://127.0.0.1:7000/hook/abc')).toMatchObject({
    wantsPush: true,
    otherParams: undefined,
  });
  expect(compact(pushing('https://hooks.invalid/a')!.otherParams!)).toBe(
    '{"configuration":{"taskPushNotificationConfig":{"url":"https://hooks.invalid/a"}}}',
  );
});

test.each([
  { message: { parts: [] } },
  { message: { parts: ['text'] } },
  { message: { parts: [{ text: 'hi', colour: 'red' }] } },
  { message: { parts: [{ text: 7 }] } },
  { message: { parts: [{ text: 'hi', url: 'https://files.invalid/a' }] } },
])('%j is left to raw mode', (params) => {
  expect(read(params)).toBeUndefined();
});
