import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

export const SITE_FOLDER = fileURLToPath(new URL('../../dist/web', import.meta.url));
const SUB_PATH = '/some/sub/path';
const MONACO = /^\/assets\/mounted-editor-.*\.js$/;

/** To the page it is still loading, yet it holds no connection. */
const sendEndlessModule = (res) =>
  res
    .writeHead(200, { 'Content-Type': 'text/javascript', 'Cache-Control': 'no-store' })
    .end('await new Promise(() => {});');

/** A plain static host for the built site, under a sub-path. */
export async function startSite() {
  // Sent as a header too, since a policy in the page does not reach its workers.
  const html = readFileSync(`${SITE_FOLDER}/index.html`, 'utf8');
  const policy = /Content-Security-Policy" content="([^"]+)"/.exec(html)[1].replaceAll('&#39;', "'");
  const files = sirv(SITE_FOLDER, {
    etag: true,
    setHeaders(res, path) {
      if (path !== '/app-sandbox.html') res.setHeader('Content-Security-Policy', policy);
      // The next test may withhold it.
      if (MONACO.test(path)) res.setHeader('Cache-Control', 'no-cache');
      // Their names hold a hash of their content.
      else if (path.startsWith('/assets/')) res.setHeader('Cache-Control', 'max-age=3600, immutable');
    },
  });
  const requested: string[] = [];
  const options = { withholdsMonaco: false };
  /** Files that a test puts beside the page, by their path. `page.route` would turn the browser's cache off. */
  const extras = new Map<string, string>();
  const server = createServer((req, res) => {
    if (!req.url.startsWith(`${SUB_PATH}/`)) return res.writeHead(404).end();
    req.url = req.url.slice(SUB_PATH.length);
    requested.push(req.url);
    if (options.withholdsMonaco && MONACO.test(req.url)) sendEndlessModule(res);
    else if (extras.has(req.url)) res.end(extras.get(req.url));
    else files(req, res);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}/`,
    policy,
    requested,
    options,
    extras,
    close: () => server.close().closeAllConnections(),
  };
}
