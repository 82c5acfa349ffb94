import { expect, it } from 'vitest';
import { startGrpcMock } from '../../../e2e/servers/a2a/grpc-mock';
import { tabOn } from '../../../e2e/support/in-process/tab';
import { messageBytes } from '../model/exchanges/grpc-frames';
import { textDraft } from '../net/client/message-draft';

it('stores a large gRPC message once it has ended, and loses none of it meanwhile', async () => {
  const parts = [{ data: { password: 'k3jH8s-0aPq1zX9w' } }, { text: '. '.repeat(1_400_000) }];
  const url = '/lf.a2a.v1.A2AService/SendStreamingMessage';
  const body = messageBytes({ url, from: 'server' }, JSON.stringify({ message: { parts } }));
  let answer;
  const tab = await tabOn(
    startGrpcMock((stream) => {
      stream.respond({ ':status': 200, 'content-type': 'application/grpc' });
      (answer = stream).write(body.subarray(0, -10));
    }),
  );
  await tab.engine().message(tab.id, textDraft('go'));
  const { store } = tab.around;
  const storedSize = async () => (await store.captures())[0]?.size ?? 0;
  const firstSegment = async () => Buffer.from(await store.segment(tab.workspace().status().id, 0));
  await expect.poll(storedSize).toBeGreaterThan(body.length - 10);
  expect((await firstSegment()).includes('password')).toBe(false);

  answer.end(body.subarray(-10));
  await expect.poll(async () => (await firstSegment()).includes('MASKED-1********')).toBe(true);
  const { rows } = await tab.engine().rowWindow('kind:event', 0, 1);
  const { text } = await tab.engine().payload(rows[0].row);
  expect(text.slice(0, 200)).toContain('k3jH8s-0aPq1zX9w');
});
