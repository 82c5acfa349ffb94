/** The least client for a tap's benchmark. It checks each answer, and counts the events before it. */
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const PEERS = fileURLToPath(new URL('tap-peers.js', import.meta.url));
const HEADERS = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };

export function start([command, ...args], env = process.env) {
  const child = spawn(command, args, { env });
  return { child, stderr: text(child.stderr), lines: createInterface(child.stdout) };
}

export async function addressOf({ lines }) {
  for await (const line of lines) if (!line.startsWith('Wirelens')) return /http\S+/.exec(line)[0];
  throw new Error('It printed no address.');
}

/** `send` resolves to the answer, and to how many events came before it. */
function clientOf(send, stop) {
  let sent = 0;
  async function call(more) {
    const id = sent++;
    const params = { name: 'add', arguments: { a: id, b: 1, ...more } };
    const { result, events } = await send(
      JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params }),
    );
    assert.ok(result.structuredContent.sum === id + 1 && events === (more?.events ?? 0));
  }
  async function callUntil(isOver, atOnce) {
    async function keepCalling() {
      while (!isOver()) await call();
    }
    await Promise.all(Array.from({ length: atOnce }, keepCalling));
  }
  const listTools = () => send('{"jsonrpc":"2.0","id":"list","method":"tools/list"}');
  return { listTools, call, callUntil, stop, sent: () => sent };
}

export function stdioClient({ child, lines }) {
  const waiting = [];
  let events = 0;
  lines.on('line', (line) => {
    const { result } = JSON.parse(line);
    if (result) waiting.shift()({ result, events });
    events = result ? 0 : events + 1;
  });
  const send = (body) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      child.stdin.write(`${body}\n`);
    });
  return clientOf(send, () => child.stdin.end());
}

export function httpClient({ child }, url) {
  const options = { method: 'POST', headers: HEADERS, agent: new Agent({ keepAlive: true }) };
  async function send(body) {
    const [response] = await once(request(url, options).end(body), 'response');
    if (response.headers['content-type'] !== 'text/event-stream')
      return { result: JSON.parse(await text(response)).result, events: 0 };
    let [rest, events, last] = ['', -1, undefined];
    for await (const piece of response.setEncoding('utf8')) {
      const frames = (rest + piece).split('\n\n');
      rest = frames.pop();
      for (const frame of frames) last = JSON.parse(frame.slice(frame.indexOf('{')));
      events += frames.length;
    }
    return { result: last.result, events };
  }
  return clientOf(send, () => {
    options.agent.destroy();
    child.kill();
  });
}
