import { describe, expect, it } from 'vitest';
import { envelopeIn } from '../../framing/decode';
import { loadGrpc } from './load-grpc';
import { A2A_VERSIONS, VERBS } from '../methods';
import { bindingNamed, BINDINGS, recogniseCall } from './index';

const PARAMS = '{"id":"t1","pushNotificationConfigId":"p1"}';

await loadGrpc();

describe.each(BINDINGS)('$transport', (binding) => {
  it('is found by its transport, which a made-up card uses as its name', () => {
    expect(bindingNamed(binding.transport)).toBe(binding);
  });

  it.each(A2A_VERSIONS)('recognises each request of %s that it builds', (version) => {
    const url = binding.resolveUrls('/a2a', 'http://agent.invalid')[0]!.href;
    const target = { version, binding, endpoint: { url } };
    const channel = url.startsWith('ws') ? 'websocket' : undefined;
    for (const method of Object.values(VERBS).map((names) => names[version])) {
      const isGrpc = binding.transport === 'grpc';
      if (isGrpc && method === 'tasks/list') continue;
      const request = binding.prepare({
        ...target,
        id: 1,
        method,
        params: isGrpc ? '{}' : PARAMS,
        extensions: '',
      });
      const body = String(request.body ?? '');
      const call = recogniseCall({ ...request, body, envelope: envelopeIn(body), channel, version, isGrpc });
      expect(call).toMatchObject({ method, version, url });
      expect(call!.binding).toBe(binding);
    }
  });
});
