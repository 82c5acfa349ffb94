import { setTimeout as sleep } from 'node:timers/promises';
import { stdioAddress } from '../../core/net/address';
import { beside } from '../../core/net/advertised-address';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';
import { checkWritable } from '../capture-files';
import { EXIT, stopRequested } from '../exit';
import type { Command } from '../network/child';
import type { PageOptions } from '../options';
import { Companion } from '../serve/companion';
import { listen } from '../serve/listen';
import { servePage } from '../serve/serve';
import { addressOf, checkedCommand } from '../targets';
import { print, tell } from '../terminal';
import { passRequest } from './http-tap';
import { TapLog } from './log';
import { keepSaving } from './saving';
import { passSocket } from './socket-tap';
import { passStdio } from './stdio-tap';

export interface TapOptions extends PageOptions {
  listen?: number;
  header?: string[];
  save?: string;
}

/** How long open pages get to read the last of the log. */
const HANDOVER_MS = 1000;
const HANDOVER_STEP_MS = 20;

export async function tap(
  address: string | undefined,
  command: Command | undefined,
  options: TapOptions,
): Promise<number> {
  if (options.save !== undefined) checkWritable(options.save);
  if (address !== undefined && !command) return tapAddress(addressOf(address), options);
  if (address === undefined && command) return tapCommand(command, options);
  throw new UsageError('Name either the server’s address, or its command after “--”.');
}

async function tapAddress(server: URL, options: TapOptions): Promise<number> {
  const stopped = stopRequested();
  const passage = { server, headers: parseHeaderLines(options.header ?? []), log: new TapLog(server.href) };
  if (/^(localhost|127\.0\.0\.1)$/.test(server.hostname) && options.listen === Number(server.port)) {
    throw new UsageError(`Port ${server.port} is the server’s own. Give --listen another.`);
  }
  const origin = await listen(
    options.listen,
    { pageOrigins: options.pageOrigin ?? [], admitsLocalPages: true },
    {
      request: (request, response) => void passRequest(request, response, passage),
      upgrade: (request, socket, head) => void passSocket(request, socket, head, passage),
    },
  );
  const directions = `Point the client at ${beside(server, new URL(origin)).href}`;
  passage.log.note('the tap is listening', directions);
  print(`${await servePage(new Companion({ tap: passage.log }), options)}\n${directions}`);
  const saveLast = options.save === undefined ? undefined : keepSaving(passage.log, options.save);
  await stopped;
  passage.log.end();
  await Promise.all([saveLast?.(), handOver(passage.log)]);
  return EXIT.fine;
}

async function tapCommand(command: Command, options: TapOptions): Promise<number> {
  const stopped = stopRequested();
  const log = new TapLog(stdioAddress(checkedCommand(command)));
  // Our stdout is the server's now.
  tell(await servePage(new Companion({ tap: log }), options));
  if (options.listen !== undefined || options.header)
    tell('The client talks to the tap over stdio, so --listen and --header do nothing.');
  const saveLast = options.save === undefined ? undefined : keepSaving(log, options.save);
  const status = await passStdio(command, log, stopped);
  log.end();
  await Promise.all([saveLast?.(), handOver(log)]);
  return status;
}

async function handOver(log: TapLog): Promise<void> {
  for (let waited = 0; waited < HANDOVER_MS; waited += HANDOVER_STEP_MS) {
    const wasRead = log.isRead;
    await sleep(HANDOVER_STEP_MS);
    if (wasRead) return;
  }
}
