import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { startMock, startSocketMcp, unusedAddress } from '../../../e2e/servers';
import { makeCertificates } from '../../../e2e/servers/http/certificates';
import * as middlemen from '../../../e2e/servers/http/middlemen';
import { wirelens } from '../../../e2e/support/in-process/command';
import { serve } from '../../../e2e/support/in-process/engine';
import { add, ADDED, adder, refused, sender, textOf } from '../../../e2e/support/in-process/network';
import { tapped } from '../../../e2e/support/tap/http-tap';
import { collectorAt } from '../otlp/collector';
import { Dialer } from './dial/dialer';

const { startHttp2Front, startOnIpv6, startProxy, startSocks, startTlsFront } = middlemen;
const pki = makeCertificates();
afterAll(pki.remove);
afterEach(() => vi.unstubAllEnvs());

const CA = ['--ca', pki.path('ca.pem')];
const CLIENT = ['--cert', pki.path('client.pem'), '--key', pki.path('client.key')];
const WANTS_CLIENT = { ...pki.of('server'), ca: pki.text('ca.pem'), requestCert: true };

const secure = async (options = pki.of('server')) => serve(startTlsFront(await adder(), options));
/** No resolver knows this name, so only a proxy can reach it. */
const inCompany = ({ url }) => url.replace('127.0.0.1', 'mcp.corp.test');

describe('proxies', () => {
  it('hands plain requests to the proxy, and tunnels the rest', async () => {
    const proxy = await serve(startProxy({ login: 'ann:p@ss-w0rd' }));
    vi.stubEnv('all_proxy', proxy.url.replace('//', '//ann:p%40ss-w0rd@'));
    const [plain, tls, socket] = [await adder(), await secure(), await serve(startSocketMcp())];
    expect(await add(inCompany(plain), '--save', pki.path('run.wirelens'))).toMatchObject(ADDED);
    for (const server of [tls, socket]) expect(await add(inCompany(server), ...CA)).toMatchObject(ADDED);
    expect(await add(plain.url)).toMatchObject(ADDED);
    expect([...new Set(proxy.asked.filter((line) => !line.startsWith('GET')))]).toEqual([
      `POST ${inCompany(plain)}/`,
      ...[tls, socket].map((server) => `CONNECT ${new URL(inCompany(server)).host}`),
    ]);
    expect(socket.received[0].headers).not.toHaveProperty('proxy-authorization');
    const saved = readFileSync(pki.path('run.wirelens'), 'utf8');
    expect(saved).toContain(`"proxy":"127.0.0.1:${proxy.port}"`);
    expect(saved).not.toMatch(new RegExp(`ss-w0rd|${btoa('ann:p@ss-w0rd')}`));
  });

  it('sends spans the same ways, with --ca or with OpenTelemetry’s own variables', async () => {
    const proxy = await serve(startProxy({ login: 'ann:secret' }));
    vi.stubEnv('all_proxy', proxy.url.replace('//', '//ann:secret@'));
    const collector = await serve(startMock((_, response) => response.end()));
    const [tls, strict] = [
      await serve(startTlsFront(collector, pki.of('server'))),
      await serve(startTlsFront(collector, WANTS_CLIENT)),
    ];
    const send = (server, ca?) => collectorAt({ url: inCompany(server), ca }, {}, String)([]);
    await send(collector);
    await expect(send(tls)).rejects.toThrow(/certificate/);
    await send(tls, [pki.path('ca.pem')]);
    vi.stubEnv('OTEL_EXPORTER_OTLP_CERTIFICATE', pki.path('ca.pem'));
    vi.stubEnv('OTEL_EXPORTER_OTLP_TRACES_CLIENT_CERTIFICATE', pki.path('client.pem'));
    vi.stubEnv('OTEL_EXPORTER_OTLP_CLIENT_KEY', pki.path('client.key'));
    await send(strict);
    expect(proxy.asked.map((line) => line.split(' ')[0])).toEqual(['POST', 'CONNECT', 'CONNECT', 'CONNECT']);
    expect(collector.received).toHaveLength(3);
  });

  it('goes through SOCKS, and through a proxy that speaks TLS', async () => {
    const socks = await serve(startSocks());
    const overTls = await serve(startTlsFront(await serve(startProxy()), pki.of('server')));
    for (const { url } of [socks, overTls]) {
      vi.stubEnv('HTTPS_PROXY', url);
      expect(await add(inCompany(await secure()), ...CA)).toMatchObject(ADDED);
    }
    expect(socks.asked[0]).toMatch(/^mcp\.corp\.test:/);
  });

  it('names a proxy that is down, or that wants a password', async () => {
    vi.stubEnv('HTTPS_PROXY', (await unusedAddress()).replace('//', '//ann:hunter2@'));
    const { stderr } = await add('https://mcp.corp.test');
    expect(stderr).toMatch(/The proxy .* could not be reached.*HTTPS_PROXY.*ECONNREFUSED.*NO_PROXY/);
    expect(stderr).not.toContain('hunter2');
    vi.stubEnv('ALL_PROXY', (await serve(startProxy({ login: 'ann:right' }))).url);
    vi.stubEnv('HTTPS_PROXY', '');
    for (const scheme of ['https', 'http'])
      expect(await add(`${scheme}://mcp.corp.test`)).toMatchObject(refused(/proxy.*407/s));
  });

  it('asks a proxy that refuses a tunnel only once, since a silent one takes long each time', async () => {
    const proxy = await serve(startProxy({ login: 'ann:right' }));
    vi.stubEnv('HTTPS_PROXY', proxy.url);
    await add('https://mcp.corp.test/mcp');
    expect(proxy.asked).toEqual(['CONNECT mcp.corp.test:443']);
  });

  const tinyproxy = { 'WWW-Authenticate': 'Basic realm="Tinyproxy"' };
  it.each([
    ['A proxy wants credentials', (_, res) => res.writeHead(401, tinyproxy).end()],
    ['hung up without answering', (_, res) => res.destroy()],
    ['speaks another protocol', (_, res) => res.socket.end('SSH-2.0\r\n')],
  ])('does not blame the server for its proxy: %s', async (title, handler) => {
    vi.stubEnv('HTTP_PROXY', (await serve(startMock(handler))).url);
    const outcome = await add('http://mcp.corp.test/mcp');
    expect(outcome).toMatchObject(refused(new RegExp(`^wirelens: (The proxy \\S+ )?${title}`)));
  });
});

describe('certificates', () => {
  it.each([
    ['of an unknown authority', pki.of('server'), [], /not trusted.*--ca FILE.*--insecure/, CA],
    [
      'that is self-signed',
      pki.of('stranger'),
      CA,
      /not trusted.*--ca FILE/,
      ['--ca', pki.path('stranger.pem')],
    ],
    ['for another name', pki.of('client'), CA, /another name.*--insecure/, ['--insecure']],
    ['for the client, in TLS 1.3', WANTS_CLIENT, CA, /client certificate.*--cert FILE/, CLIENT],
    ['for the client, in TLS 1.2', { ...WANTS_CLIENT, maxVersion: 'TLSv1.2' }, CA, /--cert FILE/, CLIENT],
  ])('one %s: the advice works', async (_, server, options, advice, remedy) => {
    const { url } = await secure(server);
    expect(await add(url, ...options)).toMatchObject(refused(advice));
    expect(await add(url, ...options, ...remedy)).toMatchObject(ADDED);
  });

  it('names --cert where a server asks for one by a status, or by hanging up', async () => {
    const page = '<html><title>400 No required SSL certificate was sent</title></html>';
    for (const handler of [(_, res) => res.writeHead(400).end(page), (_, res) => res.destroy()]) {
      const { url } = await serve(startTlsFront(await serve(startMock(handler)), pki.of('server')));
      expect(await add(url, ...CA)).toMatchObject(refused(/client certificate.*--cert FILE/));
    }
  });

  it('says that a run is insecure, and records it', async () => {
    const { url } = await secure();
    expect((await add(url, '--insecure')).stderr).toContain('Certificates are not checked in this run');
    expect((await sender({ isInsecure: true })(url)).head.isInsecure).toBe(true);
    await expect(sender()(url, { isInsecure: true })).rejects.toThrow('UNABLE_TO_');
  });

  it('says in a report that the certificate was not verified', async () => {
    const { url } = await secure();
    const report = async (...options) => (await wirelens('check', url, ...options)).stdout;
    for (const format of ['text', 'junit', 'sarif'])
      expect(await report('--insecure', '--format', format)).toContain('certificate not verified');
    expect(await report(...CA)).not.toContain('not verified');
    expect(JSON.parse(await report('--insecure', '--format', 'json')).servers[0].isInsecure).toBe(true);
  });

  it.each(['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS'])('trusts %s beside --ca', async (variable) => {
    vi.stubEnv(variable, pki.path('ca.pem'));
    expect(await add((await secure()).url, '--ca', pki.path('stranger.pem'))).toMatchObject(ADDED);
  });

  it('shows the client’s certificate only to an origin that the command named', async () => {
    const server = await secure({ ...WANTS_CLIENT, rejectUnauthorized: false });
    const client = { identity: pki.of('client'), origins: [server.url] };
    const send = sender({ client, authorities: [pki.text('ca.pem')] });
    for (const url of [server.url, server.url.replace('127.0.0.1', 'localhost')])
      await textOf(await send(url));
    expect(server.clients).toEqual(['client', undefined]);
    expect(await wirelens(...CLIENT)).toMatchObject(refused('Add the server’s address'));
  });
});

it.each(['localhost', 'shop.localhost'])('finds %s on either family', async (host) => {
  const server = await adder();
  for (const port of [(await serve(startOnIpv6(server))).port, new URL(server.url).port])
    expect(await add(`${host}:${port}`)).toMatchObject(ADDED);
});

describe('the tap', () => {
  const dialerWith = (env = {}) => new Dialer({ authorities: [pki.text('ca.pem')], env });

  it.each([
    ['HTTP/2', async () => serve(startHttp2Front(await adder()))],
    ['HTTP/2 with TLS', async () => serve(startHttp2Front(await adder(), pki.of('server')))],
    ['a forwarding proxy', async () => ({ url: inCompany(await adder()) })],
    ['a tunnel', async () => ({ url: inCompany(await secure()) })],
    ['a tunnel to a WebSocket', async () => ({ url: inCompany(await serve(startSocketMcp())) })],
  ])('passes a call through %s', async (_, start) => {
    const dialer = dialerWith({ ALL_PROXY: (await serve(startProxy())).url });
    const { url } = await start();
    const tap = await tapped({ url, close() {} }, undefined, dialer);
    expect(await add(url.startsWith('ws') ? `ws${tap.url.href.slice(4)}` : tap.url.href)).toMatchObject(
      ADDED,
    );
    expect((await tap.read()).operations().map(({ state }) => state)).toContain('completed');
  });

  it('passes a cancel on through HTTP/2, and records it as the client’s', async () => {
    const server = await serve(startMock(() => {}));
    const tap = await tapped(startHttp2Front(server));
    const stop = new AbortController();
    fetch(tap.url, { signal: stop.signal }).catch(() => {});
    await expect.poll(() => server.received.length).toBe(1);
    stop.abort();
    await expect.poll(() => server.received[0].aborted).toBe(true);
    const engine = tap.watch();
    await expect
      .poll(async () => (await engine.rows({ filter: 'kind:close' })).rows[0]?.text)
      .toContain('client');
  });

  it('tells its client that the proxy is down', async () => {
    const dialer = dialerWith({ HTTP_PROXY: await unusedAddress() });
    const response = await fetch(
      (await tapped({ url: 'http://mcp.corp.test', close() {} }, undefined, dialer)).url,
    );
    expect([response.status, await response.text()]).toEqual([
      502,
      expect.stringContaining('Correct HTTP_PROXY'),
    ]);
  });

  it('tells its client which option helps', async () => {
    const tap = await tapped(secure(WANTS_CLIENT), undefined, dialerWith());
    const response = await fetch(tap.url);
    expect([response.status, await response.text()]).toEqual([502, expect.stringContaining('--cert FILE')]);
  });
});

describe('the files of --cert and --key', () => {
  const write = (name, content) => (writeFileSync(pki.path(name), content), name);
  const made = (line) => (pki.openssl(line), /-out (\S+)/.exec(line)[1]);
  const [cert, key] = [pki.text('client.pem'), pki.text('client.key')];
  const locked = made('pkey -in client.key -aes128 -passout pass:sesame -out locked.key');
  const p12 = made('pkcs12 -export -in client.pem -inkey client.key -passout pass:sesame -out client.p12');
  const options = (...files) => files.flatMap((file, index) => [['--cert', '--key'][index], pki.path(file)]);
  const asPowerShell = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n  ')}`, 'utf16le');

  it.each([
    [[write('all.pem', key + pki.text('ca.pem') + cert)]],
    [[write('cr.pem', (cert + key).replaceAll('\n', '\r'))]],
    [[write('utf16.pem', asPowerShell(cert + key))]],
    [
      [
        made('x509 -in client.pem -outform der -out c.der'),
        made('pkey -in client.key -outform der -out k.der'),
      ],
    ],
    [['client.pem', locked]],
    [[p12]],
  ])('may be %j', async (files) => {
    vi.stubEnv('WIRELENS_KEY_PASSPHRASE', 'sesame');
    expect(await add((await secure(WANTS_CLIENT)).url, ...CA, ...options(...files))).toMatchObject(ADDED);
  });

  it.each([
    [['client.pem'], 'holds no private key. Give the key’s file with --key'],
    [['client.key', 'client.pem'], 'holds no certificate in PEM or DER. Its label is PRIVATE KEY'],
    [['client.pem', 'server.key'], 'does not belong to'],
    [[write('cut.pem', cert.slice(0, 200))], 'damaged or cut short'],
    [['missing.pem'], 'cannot be read: no such file'],
    [['client.pem', locked], 'is encrypted. Put its passphrase in the variable WIRELENS_KEY_PASSPHRASE'],
    [[p12], 'is encrypted'],
    [['client.pem', locked], 'does not open', 'wrong'],
  ])('are refused as %j: %s', async (files, message, passphrase) => {
    vi.stubEnv('WIRELENS_KEY_PASSPHRASE', passphrase);
    expect(await add(await unusedAddress(), ...options(...files))).toMatchObject(refused(message));
  });
});
