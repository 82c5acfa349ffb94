import type { ServerResponse } from 'node:http';
import { flood } from './tools';
import { openStream } from './wire';

export const cardAt = (origin: string): object => ({
  name: 'flood-agent',
  description: 'Streams as many small artifact chunks as its message says.',
  version: '1.0.0',
  supportedInterfaces: [{ url: `${origin}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'flood', name: 'flood', description: 'Send a number.', tags: ['test'] }],
});

export interface Send {
  id: unknown;
  params: { message: { parts: { text: string }[] } };
}

export function streamChunks(res: ServerResponse, { id, params }: Send, events: string): Promise<void> {
  const ids = `"taskId":"t${String(id)}","contextId":"c1"`;
  const event = (result: string): string =>
    `data: {"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{${result}}}\n\n`;
  const chunk = (seq: number): string =>
    event(
      `"artifactUpdate":{${ids},"artifact":{"artifactId":"a1","parts":[{"text":"word ${seq} "}]},"append":${seq > 1}}`,
    );
  const status = (seq: number): string =>
    event(
      `"statusUpdate":{${ids},"status":{"state":"TASK_STATE_WORKING","message":{"messageId":"m${seq}",${ids},"role":"ROLE_AGENT","parts":[{"text":"word ${seq} "}]}}}`,
    );
  openStream(res).write(
    event(`"task":{${ids.replace('taskId', 'id')},"status":{"state":"TASK_STATE_WORKING"}}`),
  );
  return flood(res, { count: params.message.parts[0]?.text }, events === 'status' ? status : chunk, () =>
    event(`"statusUpdate":{${ids},"status":{"state":"TASK_STATE_COMPLETED"}}`),
  );
}
