import { errorText, type Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { partsText, textParts, type Part } from '../../model/operations/content';
import { joined, quoted, shortId } from '../../model/phrases';
import type { Caption } from '../../model/protocol';
import { partsOf } from '../content';
import { lastWordIn } from '../conversation';
import { readEvent, taskIdOf, type AgentEvent } from '../events';
import { AUTHENTICATE } from '../methods';

export function describeA2a(envelope: Envelope): Caption | undefined {
  if (envelope.type === 'request') {
    const summary = envelope.method === AUTHENTICATE ? 'your credentials' : requestSummary(envelope.params);
    return { label: envelope.method, summary };
  }
  const event = envelope.type === 'result' ? readEvent(envelope.result) : undefined;
  if (!event) return undefined;
  // Enough of the id to tell concurrent tasks apart.
  return {
    label: event.body.get('kind').string ?? event.name,
    summary: joined(taskIdOf(event)?.slice(0, 4), eventSummary(event)),
  };
}

function requestSummary(params: Json): string {
  const message = params.get('message');
  const taskId =
    message.get('taskId').string ??
    params.get('taskId').string ??
    params.get('id').string ??
    params.get('name').string?.split('/')[1];
  return joined(
    message.exists && quoted(partsText(partsOf(message))),
    taskId && `task ${shortId(taskId)}`,
    params.get('configuration').get('returnImmediately').value === true && 'returnImmediately',
  );
}

function eventSummary(event: AgentEvent): string {
  const { name, body } = event;
  const said = partsText(partsOf(body.get('status').get('message')));
  if (name === 'message') return quoted(partsText(partsOf(body)));
  if (name !== 'artifactUpdate') return said;
  const artifact = body.get('artifact');
  return joined(
    artifact.get('name').string ?? shortId(artifact.get('artifactId').string),
    body.get('append').value === true && 'append',
    body.get('lastChunk').value === true && 'last',
    partsText(partsOf(artifact)),
  );
}

export function renderA2a(envelope: Envelope): Part[] {
  if (envelope.type === 'error') return textParts(errorText(envelope.error));
  if (envelope.type !== 'result') return partsOf(envelope.params.get('message'));
  const body = readEvent(envelope.result)?.body;
  if (!body) return [];
  const holders = [
    body,
    body.get('artifact'),
    ...body.get('artifacts').items,
    body.get('status').get('message'),
  ];
  const parts = holders.flatMap((holder) => partsOf(holder));
  return parts.length > 0 ? parts : lastWordIn(body);
}
