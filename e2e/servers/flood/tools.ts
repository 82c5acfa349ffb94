import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { clamp, EVENTS, MAX_STREAM_MS, openStream, resultEvent, sendJson, textResult } from './wire';

/** The first four describe the latest call of `flood` or `big`. Times are `Date.now()` values. */
export interface FloodStats {
  sent: number;
  startedAt: number;
  finishedAt: number;
  /** When each frame went out; kept only for a paced flood. */
  sentAt: number[];
  cancels: number;
  /** When the latest cancel arrived. */
  canceledAt: number;
}

type Arguments = Record<string, unknown>;

export interface ToolCall {
  name: string;
  arguments?: Arguments;
}

const UNPACED_BATCH_BYTES = 65_536;

export const stats: FloodStats = {
  sent: 0,
  startedAt: 0,
  finishedAt: 0,
  sentAt: [],
  cancels: 0,
  canceledAt: 0,
};

export function listTools(count: number): object[] {
  const tools = [
    tool('flood', 'Stream log notifications.', 'number', ['count', 'bytes', 'perSecond']),
    tool('big', 'Return one large text.', 'number', ['megabytes']),
  ];
  for (let index = tools.length; index < count; index++) {
    const name = `tool_${String(index).padStart(5, '0')}`;
    tools.push(tool(name, `Filler tool number ${index}.`, 'string', ['query', 'path', 'note']));
  }
  return tools;
}

export async function callTool(
  res: ServerResponse,
  id: unknown,
  call: ToolCall,
  events: string,
): Promise<void> {
  const { name, arguments: args = {} } = call;
  if (name !== 'flood' && name !== 'big') return sendJson(res, textResult(id, `${name} done`));
  Object.assign(stats, { sent: 0, startedAt: Date.now(), finishedAt: 0, sentAt: [] });
  res.on('finish', () => (stats.finishedAt = Date.now()));
  if (name === 'big') return big(res, id, args);
  return flood(openStream(res), args, EVENTS[events]!, (count) => resultEvent(id, `flood done ${count}`));
}

function tool(name: string, description: string, type: string, fields: string[]): object {
  const properties = Object.fromEntries(fields.map((field) => [field, { type }]));
  return { name, description, inputSchema: { type: 'object', properties } };
}

export async function flood(
  res: ServerResponse,
  args: Arguments,
  event: (seq: number, bytes: number) => string,
  ending: (count: number) => string,
): Promise<void> {
  const count = clamp(args.count, 1000, 2_000_000);
  const bytes = clamp(args.bytes, 200, 1_000_000);
  const perSecond = clamp(args.perSecond, 0, 1_000_000);
  const start = performance.now();
  let batch = '';
  for (let seq = 1; seq <= count; seq++) {
    const elapsed = performance.now() - start;
    if (res.destroyed || elapsed > MAX_STREAM_MS) return void res.destroy();
    const wait = perSecond ? ((seq - 1) * 1000) / perSecond - elapsed : 0;
    if (wait > 0) await sleep(wait);
    stats.sent = seq;
    if (perSecond) stats.sentAt.push(Date.now());
    batch += event(seq, bytes);
    if (!perSecond && batch.length < UNPACED_BATCH_BYTES && seq < count) continue;
    if (!res.write(batch) && !res.destroyed) await drained(res);
    batch = '';
  }
  res.end(ending(count));
}

function big(res: ServerResponse, id: unknown, args: Arguments): void {
  const megabytes = clamp(args.megabytes, 5, 200);
  const hundredCharacters = `${''.padEnd(99, 'lorem ipsum ')}\n`;
  openStream(res).end(
    resultEvent(id, `big done ${megabytes}\n${hundredCharacters.repeat(megabytes * 10_000)}`),
  );
}

function drained(res: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      res.off('drain', done).off('close', done);
      resolve();
    };
    res.on('drain', done).on('close', done);
  });
}
