/**
 * The floor of `wirelens call`: it takes the same arguments, makes the same requests, parses each message and prints
 * the result. It is CommonJS, which Node starts soonest.
 */
const { fsyncSync, openSync, writeSync } = require('node:fs');
const { StringDecoder } = require('node:string_decoder');

const args = process.argv.slice(2);
/** It gets the responses as they are. */
const file = args.at(-2) === '--save' && openSync(args.at(-1), 'w');
const BLANK_LINE = process.env.BLANK_LINE ?? '\n\n';

const INITIALIZE = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'floor', version: '1' },
};
const HEADERS = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };

let lastId = 0;
const messageOf = (method, params) =>
  JSON.stringify({ jsonrpc: '2.0', id: method.startsWith('notif') ? undefined : ++lastId, method, params });

/** Calls back with each piece of text that ends in the separator, and resolves to what is left at the end. */
function split(stream, separator, onPiece) {
  let rest = '';
  const decoder = new StringDecoder();
  stream.on('data', (bytes) => {
    if (file) writeSync(file, bytes);
    const pieces = (rest + decoder.write(bytes)).split(separator);
    rest = pieces.pop();
    for (const piece of pieces) onPiece(piece);
  });
  return new Promise((resolve) => stream.on('end', () => resolve(rest)));
}

const messageIn = (text) => JSON.parse(text.slice(text.indexOf('{')));

/** Resolves to the response's last message. */
async function fetchLast(url, body, onEvent) {
  const options = { method: body ? 'POST' : 'GET', headers: HEADERS };
  const response = await new Promise((resolve) =>
    require('node:http').request(url, options, resolve).end(body),
  );
  let last;
  const rest = await split(response, BLANK_LINE, (event) => {
    last = messageIn(event);
    onEvent?.(last);
  });
  return rest ? messageIn(rest) : last;
}

async function callMcp(send, method, params, listen) {
  await send('server/discover', {});
  await send('initialize', INITIALIZE);
  await send('notifications/initialized');
  await send('tools/list', {});
  listen?.();
  return (await send(method, JSON.parse(params))).result;
}

const overHttp = (url, method, params) =>
  callMcp(
    (...request) => fetchLast(url, messageOf(...request)),
    method,
    params,
    () => fetchLast(url),
  );

async function overStdio(method, params, _dashes, command, ...commandArgs) {
  const server = require('node:child_process').spawn(command, commandArgs);
  let answer;
  const ended = split(server.stdout, '\n', (line) => {
    const message = JSON.parse(line);
    if (message.id === lastId) answer(message);
  });
  function send(name, given) {
    server.stdin.write(`${messageOf(name, given)}\n`);
    return name.startsWith('notif') || new Promise((resolve) => (answer = resolve));
  }
  const result = await callMcp(send, method, params);
  server.stdin.end();
  await ended;
  return result;
}

async function toAgent(origin, _method, text) {
  const card = await fetchLast(`${origin}/.well-known/agent-card.json`);
  const request = messageOf('SendStreamingMessage', { message: { parts: [{ text }] } });
  const parts = [];
  const { result } = await fetchLast(card.supportedInterfaces[0].url, request, (event) =>
    parts.push(...(event.result.artifactUpdate?.artifact.parts ?? [])),
  );
  return { task: { status: result.statusUpdate.status, artifacts: [{ parts }] } };
}

const call = args.includes('--') ? overStdio : args[1] === 'message' ? toAgent : overHttp;
void call(...args).then((result) => {
  if (file) fsyncSync(file);

  process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit());
});
