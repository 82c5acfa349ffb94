import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Child } from '../network/child';
import { TapLog } from './log';
import { joinStdio } from './stdio-tap';

/** More than the tap holds, and so little more that the server can leave the rest in its pipe and exit. */
const SIZE = 450_000;

it('keeps the last of an ended server’s stderr for a client that is slow to read it', async () => {
  const command = { command: 'sh', args: ['-c', `head -c ${SIZE} /dev/zero >&2`] };
  const client = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const child = await Child.start(command);
  const joined = joinStdio(client, child, command, new TapLog('stdio:sh'), {});
  // The client is away for longer than the tap waits for pipes that stay open.
  await Promise.race([child.ended, sleep(1000)]);
  const read = buffer(client.stderr);
  await joined;
  client.stderr.end();
  expect((await read).length).toBe(SIZE);
});
