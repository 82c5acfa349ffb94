/** The WebSocket between a host and a guest, over a Unix socket or a named pipe. */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import { isSameSecret } from '../companion/guard';
import { refuse } from '../companion/listen';
import { hostFilesOfOtherReleases, readHostFile, type HostFile } from './host-file';

/** A `tap` is copied and controlled, a `companion` takes over or waits its turn, and a `reader` gets the taps' rows. */
export type Role = 'tap' | 'companion' | 'reader';

/** macOS allows 104 bytes and Linux 108. Node cuts a longer path short without a word. */
const MAX_PATH_BYTES = 100;
const KEY_HEADER = 'wirelens-key';
const OWN_SOCKET = /[/\\][\da-f]{12}\.sock$/;
const OWN_FOLDER = /[/\\]wirelens-link-\w{6}$/;

export const newKey = (): string => randomBytes(24).toString('base64url');

/** In `folder` if the path fits, and else in a private temporary folder. */
function newSocketPath(folder: string): string {
  const name = `${randomBytes(6).toString('hex')}.sock`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\wirelens-${name}`;
  const fits = (...parts: string[]): boolean => Buffer.byteLength(join(...parts, name)) <= MAX_PATH_BYTES;
  if (fits(folder)) return join(folder, name);
  const parent = fits(tmpdir(), 'wirelens-link-XXXXXX') ? tmpdir() : '/tmp';
  return join(mkdtempSync(join(parent, 'wirelens-link-')), name);
}

/** Also for what a host that was killed has left behind. */
export function removeSocket(path: string): void {
  try {
    if (OWN_SOCKET.test(path)) rmSync(path, { force: true });
    if (OWN_FOLDER.test(dirname(path))) rmdirSync(dirname(path));
  } catch {
    // Its host has removed it, or it is no longer ours.
  }
}

export interface Listener extends Pick<HostFile, 'socket' | 'guestKey' | 'hostKey'> {
  /** Also cuts every guest off. */
  close(): void;
}

export async function listenForGuests(
  folder: string,
  onGuest: (socket: WebSocket, role: Role) => void,
): Promise<Listener> {
  const [socket, guestKey, hostKey] = [newSocketPath(folder), newKey(), newKey()];
  const guests = new WebSocketServer({ noServer: true, maxPayload: 0 });
  guests.on('headers', (headers) => headers.push(`${KEY_HEADER}: ${hostKey}`));
  const server = createServer((_, response) => response.writeHead(404).end());
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => {});
    if (!isSameSecret(String(request.headers[KEY_HEADER]), guestKey))
      return refuse(stream, 403, 'Wrong key.');
    guests.handleUpgrade(request, stream, head, (guest) => {
      guest.on('error', () => guest.terminate());
      onGuest(guest, request.url!.slice(1) as Role);
    });
  });
  await once(server.listen(socket), 'listening');
  function close(): void {
    server.close().closeAllConnections();
    removeSocket(socket);
    for (const guest of guests.clients) guest.terminate();
  }
  return { socket, guestKey, hostKey, close };
}

/** A host that is running, though it may be frozen. */
export interface Reached {
  file: HostFile;
  stream: Socket;
}

export async function reach(file: HostFile | undefined): Promise<Reached | undefined> {
  if (!file) return undefined;
  const stream = connect({ path: file.socket }).on('error', () => {});
  return once(stream, 'connect').then(
    () => ({ file, stream }),
    () => undefined,
  );
}

export async function isAnotherReleaseRunning(path: string): Promise<boolean> {
  const hosts = await Promise.all(hostFilesOfOtherReleases(path).map((other) => reach(readHostFile(other))));
  for (const host of hosts) host?.stream.destroy();
  return hosts.some(Boolean);
}

/** Waits for as long as the host is frozen. Rejects if it ends, or is not the one in the file. */
export async function openLink({ file, stream }: Reached, role: Role): Promise<WebSocket> {
  const socket = new WebSocket(`ws://localhost/${role}`, {
    createConnection: () => stream,
    headers: { [KEY_HEADER]: file.guestKey },
    maxPayload: 0,
    perMessageDeflate: false,
    // Masks guard against proxies, of which there is none here. One of zeros spares both ends a pass over every byte.
    generateMask: (mask) => void mask.fill(0),
  });
  socket.on('error', () => socket.terminate());
  socket.on(
    'upgrade',
    ({ headers }) => isSameSecret(String(headers[KEY_HEADER]), file.hostKey) || socket.terminate(),
  );
  await once(socket, 'open');
  return socket;
}

export const closed = (socket: WebSocket): Promise<unknown> =>
  new Promise((resolve) =>
    socket.readyState === socket.CLOSED ? resolve(true) : socket.once('close', resolve),
  );
