import type { Example } from '../../core/mock/examples';
import { httpUrl, isMockUrl } from '../../core/net/address';
import { textDraft } from '../../core/net/client/message-draft';
import { leaveCapture, startNewCapture } from '../captures';
import { connectOrRestart, ignoreConnectError, whenReady } from '../connections/connect';
import { startTask } from '../conversation';
import { engine, files, workspace } from '../engine/client';
import { showResult, useView } from '../view';
import { useMocks } from './store';

/** Resolves to an address for each server in the file. */
export async function serveMock(file: Blob, pace?: 'recorded'): Promise<string[]> {
  const views = await files.mock(file, pace);
  useMocks.setState(({ served }) => ({ served: [...served, ...views] }));
  return views.map(({ address }) => address);
}

/** Serves a file at its recorded pace, and connects to it in a capture of its own. A failure gets the banner. */
async function showMock(name: string, read: () => Promise<Blob>): Promise<void> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  useMocks.setState({ starting: name, offered: undefined });
  let addresses: string[];
  try {
    await whenReady('Mock');
    addresses = await serveMock(await read(), 'recorded');
  } catch (error) {
    const action =
      'A mock needs a Wirelens capture, a HAR file or JSON-RPC lines. The current capture is unchanged.';
    const failure = {
      title: `${name} could not be mocked`,
      step: 'Reading the file',
      cause: (error as Error).message,
      action,
    };
    return useView.setState({ failure });
  } finally {
    useMocks.setState({ starting: undefined });
  }
  await leaveCapture('Start the mock', () => connectAll(addresses).catch(ignoreConnectError));
}

async function connectAll(addresses: string[]): Promise<void> {
  // After a reload, the open capture is the mock's own.
  const known = await Promise.all(addresses.map((address) => engine.connectionsAt(new URL(address).href)));
  if (known.flat().length === 0) await startNewCapture();
  const ids: string[] = [];
  for (const address of addresses) ids.push((await connectOrRestart({ address, headers: [], pins: {} })).id);
  useView.setState({ connection: ids[0] });
}

export const mockFile = (file: File): Promise<void> => showMock(file.name, async () => file);

/** By way of an export, so that the mock holds no secret, and is what its file would give. */
export const mockOpenCapture = (): Promise<void> =>
  showMock('This capture', () => workspace.save({ format: 'wirelens' }));

async function download(url: URL): Promise<Blob> {
  // `same-origin` also refuses a redirect to another site, which the user has not agreed to.
  const mode = url.origin === location.origin ? 'same-origin' : 'cors';
  const credentials = mode === 'cors' ? 'omit' : 'same-origin';
  const redirect = mode === 'cors' ? 'error' : 'follow';
  const response = await fetch(url, { mode, credentials, redirect, referrerPolicy: 'no-referrer' }).catch(
    () => {
      const need =
        mode === 'cors'
          ? 'allow this page’s origin by CORS, and not redirect'
          : 'not redirect to another site';
      throw new Error(`${url.href} could not be fetched. Its host must be reachable, and ${need}.`);
    },
  );
  if (!response.ok) throw new Error(`${url.href} answered with the status ${response.status}.`);
  return response.blob();
}

export const mockDownload = (url: URL): Promise<void> =>
  showMock(url.pathname.split('/').at(-1) || url.host, () => download(url));

/** Whether an address can only be a file that was put beside this page. Any other may act on the user's cookies. */
function isBesidePage({ href }: URL): boolean {
  const folder = new URL('.', location.href).href;
  return href.startsWith(folder) && /^[\w./-]+\.(wirelens|har|jsonl)(\.gz)?$/.test(href.slice(folder.length));
}

/** `#mock=FILE`. Whoever wrote the link must not choose what this browser requests, nor close the user's connections. */
export async function followMockLink(named: string): Promise<void> {
  const url = httpUrl(named, location.href);
  if (!url)
    return showMock('The link’s file', () =>
      Promise.reject(new Error('Its address must be a path, or begin with http or https.')),
    );
  await whenReady();
  const hasOtherWork = (await engine.connections()).some(({ address }) => !isMockUrl(address));
  if (isBesidePage(url) && !hasOtherWork) return mockDownload(url);
  useMocks.setState({ offered: url });
}

export async function runExample(connection: string, { call }: Example): Promise<void> {
  showResult(
    await ('text' in call
      ? startTask(connection, textDraft(call.text))
      : engine.request(connection, call.method, call.params)),
  );
}
