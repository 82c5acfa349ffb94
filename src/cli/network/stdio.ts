import { secretsOfCommand } from '../../core/capture/masking/given-secrets';
import { PieceQueue } from '../../core/net/piece-queue';
import type { Head, HttpResponse } from '../../core/net/ports';
import { Child, type Command } from './child';

/** The arguments stay out of its text, since they often hold a secret. */
export const headOfProcess = (command: Command, child: Child): Head => ({
  status: 200,
  statusText: `${command.command}, process ${child.process.pid}`,
  headers: [],
  secrets: secretsOfCommand(command, process.env),
});

export async function sendStdio(command: Command, signal: AbortSignal): Promise<HttpResponse> {
  const child = await Child.start(command);
  const { stdin, stdout, stderr } = child.process;
  const queue = new PieceQueue({
    pause: () => [stdout, stderr].forEach((output) => output.pause()),
    resume: () => [stdout, stderr].forEach((output) => output.resume()),
  });
  stdout.on('data', (bytes: Buffer) => queue.push({ bytes }));
  stderr.on('data', (bytes: Buffer) => queue.push({ bytes, isStderr: true }));
  void child.ended.then((ending) => queue.end(ending));
  if (signal.aborted) void child.stop();
  signal.addEventListener('abort', () => void child.stop());
  return { head: headOfProcess(command, child), read: queue.read, write: (bytes) => stdin.write(bytes) };
}
