/** The least that a Node script can do for each command that reads files, and the server that `test` calls. */
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const [job, ...paths] = process.argv.slice(2);

/** Reads a HAR or a log, and parses each message in it. */
function messagesIn(path) {
  const text = readFileSync(path, 'utf8');
  const bodies = path.endsWith('.har')
    ? JSON.parse(text).log.entries.flatMap(({ request, response }) => [
        request.postData.text,
        response.content.text,
      ])
    : text.split('\n');
  return bodies.filter(Boolean).map((body) => JSON.parse(body.slice(body.indexOf('{'))));
}

const send = (stream, message) => stream.write(`${JSON.stringify(message)}\n`);

const JOBS = {
  read: () => console.log(paths.map((path) => messagesIn(path).length)),

  print: () =>
    console.log(
      messagesIn(paths[0])
        .map((message) => JSON.stringify(message))
        .join('\n'),
    ),

  save: () => writeFileSync(paths[1], JSON.stringify(messagesIn(paths[0]))),

  /** Answers each request on stdio as the file did. */
  async serve() {
    const keyOf = ({ method, params }) => method + JSON.stringify(params?.arguments ?? '');
    const messages = messagesIn(paths[0]);
    const results = new Map(
      messages.flatMap((message, at) => (message.method ? [[keyOf(message), messages[at + 1]?.result]] : [])),
    );
    for await (const line of createInterface(process.stdin)) {
      const request = JSON.parse(line);
      const result = results.get(keyOf(request));
      const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
      if (request.id !== undefined) send(process.stdout, { jsonrpc: '2.0', id: request.id, ...outcome });
    }
  },

  /** Sends the file's requests to that server one after another, and compares each result. */
  async replay() {
    const server = spawn(process.execPath, [fileURLToPath(import.meta.url), 'serve', paths[0]]);
    const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
    for (const message of messagesIn(paths[0])) {
      if (message.method) send(server.stdin, message);
      else if (
        JSON.stringify(JSON.parse((await answers.next()).value).result) !== JSON.stringify(message.result)
      )
        process.exitCode = 1;
    }
    server.stdin.end();
  },
};

await JOBS[job]();
