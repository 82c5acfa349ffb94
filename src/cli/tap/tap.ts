import type { TapNames } from '../../core/capture/records';
import { stdioAddress } from '../../core/net/address';
import { onSameHost } from '../../core/net/client/advertised-address';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';
import { bind, closerOf } from '../companion/listen';
import type { LocalTap } from '../companion/taps/tap-list';
import { plainReason } from '../errors';
import { EXIT, isStoppedByHand, stopRequested } from '../exit';
import { addressOf, checkedCommand } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import { JoinedTap, serveAlone, type TapPage } from '../link/joined-tap';
import { endsWithin } from '../link/patience';
import type { Command } from '../network/child';
import type { PageOptions, TlsOptions } from '../options';
import { print, tell } from '../terminal';
import { createHttpTap } from './http-tap';
import { interceptorFor } from './interceptor-for';
import { TapLog } from './log';
import { passStdio } from './stdio-tap';

export interface TapOptions extends PageOptions, TlsOptions, TapNames {
  listen?: number;
  header?: string[];
  save?: string;
  otlp?: URL;
  oauth?: boolean;
  fault?: string[];
}

/** The longest that the first message waits for the tap to join. */
const RULES_MS = 2000;
/** How long saving may go on after Ctrl-C before the user is told why. */
const SILENT_SAVING_MS = 500;
const STILL_SAVING =
  'Still saving. Another Ctrl-C quits at once, and saving goes on in the background. Until it ends, a secret may be unmasked.';

/** It is most of a tap's code. */
const saving = (): Promise<typeof import('../save/keep-saving')> => import('../save/keep-saving');

export async function tap(
  address: string | undefined,
  command: Command | undefined,
  options: TapOptions,
): Promise<number> {
  if (address !== undefined && !command) return tapAddress(addressOf(address), options);
  if (address === undefined && command) return tapCommand(command, options);
  throw new UsageError('Name either the server’s address, or its command after “--”.');
}

async function tapAddress(server: URL, options: TapOptions): Promise<number> {
  const stopped = stopRequested();
  const headers = parseHeaderLines(options.header ?? []);
  if (/^(localhost|127\.0\.0\.1)$/.test(server.hostname) && options.listen === Number(server.port)) {
    throw new UsageError(`Port ${server.port} is the server’s own. Give --listen another.`);
  }
  const dialer = dialerFor(options, [{ address: server.href }]);
  const log = new TapLog(server.href, headers, options);
  const interceptor = interceptorFor(log, options.fault);
  const finishSaving =
    options.save === undefined ? undefined : await (await saving()).keepSaving(log, options.save);
  const page = await showInPage({ log, dialer, interceptor }, options);
  const finish = startRecording(log, page, finishSaving, options);
  const access = { pageOrigins: options.pageOrigin ?? [], admitsLocalPages: true };
  const leavesOAuth = options.oauth === false;
  const proxy = createHttpTap({ server, headers, access, log, dialer, leavesOAuth, interceptor });
  const close = closerOf(proxy);
  try {
    const origin = await bind(proxy, options.listen).catch(noteFailure(log));
    const directions = `Point the client at ${onSameHost(server, new URL(origin)).href}`;
    log.note('the tap is listening', directions);
    await Promise.race([stopped, page.whereToLook.then((lines) => print(`${lines}\n${directions}`))]);
    await stopped;
  } finally {
    const finished = finish();
    // Saving may take long. Nothing must pass unrecorded meanwhile, and the next tap needs the port.
    close();
    await finished;
  }
  return EXIT.fine;
}

async function tapCommand(command: Command, options: TapOptions): Promise<number> {
  const log = new TapLog(stdioAddress(checkedCommand(command)), [], options);
  const interceptor = interceptorFor(log, options.fault);
  const finishSaving =
    options.save === undefined ? undefined : (await saving()).keepSavingUnattended(log, options.save);
  const page = await showInPage({ log, interceptor }, options).catch(() => {
    // A client may start its server again before the last one has gone.
    tell(`Port ${options.port} cannot be used, so the page is on another.`);
    return showInPage({ log, interceptor }, { ...options, port: 0 });
  });
  const finish = startRecording(log, page, finishSaving, options);
  // Our stdout is the server's now.
  page.whereToLook.then(tell, reportFault);
  if (options.listen !== undefined || options.header)
    tell('The client talks to the tap over stdio, so --listen and --header do nothing.');
  if ((options.otlp ? undefined : options.ca) ?? options.cert ?? options.key ?? options.insecure)
    tell('The tap makes no connection for a stdio server, so the options for certificates do nothing.');
  try {
    return await passStdio(command, log, interceptor).catch(noteFailure(log));
  } finally {
    void stopRequested();
    await finish();
  }
}

/** Resolves once the tap has the page's rules, or has waited long enough for them. */
async function showInPage(tap: LocalTap, options: PageOptions): Promise<TapPage> {
  if (options.port !== undefined || options.pageOrigin) return serveAlone(tap, options);
  const joined = new JoinedTap(tap, options);
  await endsWithin(RULES_MS, joined.whereToLook);
  return joined;
}

/** A client may hide its server's stderr, so the page says it too. */
const noteFailure =
  (log: TapLog) =>
  (error: unknown): never => {
    log.note('the tap could not start', plainReason(error));
    throw error;
  };

const reportFault = (error: unknown): void => tell(`wirelens: ${plainReason(error)}. Traffic still passes.`);

/** Returns a function that ends the log, and waits for the file and the open pages to get its last entries. */
function startRecording(
  log: TapLog,
  page: TapPage,
  finishSaving: (() => Promise<void>) | undefined,
  { otlp: url, ca }: TapOptions,
): () => Promise<void> {
  // A fault in serving the page or in saving must not end the client's connections.
  process.on('uncaughtException', reportFault);
  const streaming =
    url &&
    import('../otlp/stream-spans').then((otlp) => otlp.streamSpans(log, { url, ca })).catch(reportFault);
  return async () => {
    process.off('uncaughtException', reportFault);
    log.end();
    const spansSent = streaming?.then((flush) => flush?.());
    const pagesServed = page.leave();
    const warning = setTimeout(() => isStoppedByHand() && tell(STILL_SAVING), SILENT_SAVING_MS);
    try {
      await finishSaving?.();
    } finally {
      clearTimeout(warning);
      // A page matters most when the file could not be written.
      await Promise.all([pagesServed, spansSent]);
    }
  };
}
