import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { startA2aAgent } from '../../../e2e/servers/a2a/agent';
import { GRPC_TARGETS } from '../../../e2e/servers/a2a/targets';
import { startA2aV03Agent } from '../../../e2e/servers/a2a/v03/agent';
import { makeCertificates } from '../../../e2e/servers/http/certificates';
import { scratchFolder, wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { record } from '../../../e2e/support/in-process/recording';

it.each(GRPC_TARGETS)(
  'runs a capture of $name again, with its approval and its cancel',
  async ({ start }) => {
    const [first, second] = [await serve(start()), await serve(start())];
    async function session({ engine, say, reach }) {
      await say('slow 2 5');
      const asked = await say('ask', 'input-required');
      engine.approve(asked);
      await reach(asked);
      const canceled = await say('ask', 'input-required');
      engine.cancel(canceled);
      await reach(canceled, 'canceled');
    }
    const { file } = await record(first.url, session, { pins: { trustedOrigins: [first.grpc.url] } });
    const { status, stdout } = await wirelens('test', file, second.url, '--trust', second.grpc.url);
    expect([status, stdout]).toEqual([0, expect.stringContaining('3 passed')]);
    expect(second.grpc.calls.at(-1).path).toMatch(/CancelTask$/);
  },
);

it('calls over gRPC when asked to, says which origin to trust, and saves no secret', async () => {
  const { url, grpc } = await serve(startA2aAgent({ grpc: { scheme: 'grpc://' } }));
  const send = (...more) => wirelens('call', url, 'message', 'token=k3jH8s0aPq1zX9w', ...more);
  expect([(await send()).status, grpc.calls]).toEqual([0, []]);
  const refused = await send('--transport', 'grpc');
  expect([refused.status, grpc.calls]).toEqual([1, []]);
  expect(refused.stdout + refused.stderr).toContain(`--trust ${grpc.url}`);

  const file = scratchFolder().path('call.wirelens');
  const sent = await send('--transport', 'grpc', '--trust', grpc.url, '--save', file);
  expect([sent.status, grpc.calls.length]).toEqual([0, 1]);
  expect(readFileSync(file, 'utf8')).toContain('["grpc-status","0"]');
  const { stdout } = await wirelens('rows', file, '--filter', 'method:artifactUpdate');
  expect(stdout).toContain('echo: token=MASKED-1');
});

it('shows a client certificate to an agent of 0.3, and says when one is wanted', async () => {
  const pki = makeCertificates();
  onTestFinished(pki.remove);
  const tls = { ...pki.of('server'), ca: pki.text('ca.pem') };
  const { url, grpc } = await serve(startA2aV03Agent({ bindings: [], grpc: { tls } }));
  const send = (...more) =>
    wirelens('call', url, 'message', 'hi', '--trust', grpc.url, '--ca', pki.path('ca.pem'), ...more);
  const refused = await send();
  expect([refused.status, refused.stdout + refused.stderr]).toEqual([1, expect.stringContaining('--cert')]);
  const sent = await send('--cert', pki.path('client.pem'), '--key', pki.path('client.key'));
  expect([sent.status, sent.stdout]).toEqual([0, expect.stringContaining('echo: hi')]);
});
