import { request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { startRecorder } from '../http/recorder';

/**
 * Stands before any server, and is its authorization server as in 2025-03-26, with tokens for whoever asks. Only the
 * newest is good, and only until a request comes whose method or body holds `expiresOn`. `beforeToken` may delay a
 * token, or give a status and an error in its place.
 */
export async function startGate(behind) {
  const upstream = new URL(behind.url.replace(/^ws/, 'http'));
  let good;

  function admits({ httpMethod, text, headers }) {
    if (gate.expiresOn !== undefined && `${httpMethod} ${text}`.includes(gate.expiresOn))
      good = gate.expiresOn = undefined;
    return good !== undefined && headers.authorization === `Bearer ${good}`;
  }

  async function respond({ req, res, received, bytes }) {
    const send = (status, body) =>
      res.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    if (received.path === '/token') {
      const [status, error] = (await gate.beforeToken?.()) ?? [];
      if (status) return send(status, { error });
      good = `planted-token-${++gate.issued}`;
      return send(200, { access_token: good, token_type: 'Bearer' });
    }
    if (received.path.startsWith('/.well-known/oauth') || received.path.includes('openid'))
      return send(404, {});
    if (!received.path.includes('agent-card') && !admits(received)) {
      const error = { code: 401, message: 'invalid_token' };
      return send(401, { jsonrpc: '2.0', id: received.body?.id ?? null, error });
    }
    const options = { method: req.method, path: req.url, headers: req.headers, agent: false };
    const outgoing = request(upstream.origin, options, (incoming) => {
      res.writeHead(incoming.statusCode, incoming.headers).flushHeaders();
      pipeline(incoming, res, () => {});
    });
    outgoing.on('error', () => res.destroy());
    res.on('close', () => outgoing.destroy());
    outgoing.end(bytes);
  }

  function onUpgrade({ req, received }) {
    if (!admits(received)) return req.socket.end('HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n');
    const socket = connect(Number(upstream.port), '127.0.0.1');
    const headers = Object.entries(received.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    socket.write(`GET ${req.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    pipeline(req.socket, socket, req.socket, () => {});
  }

  const server = await startRecorder(respond, { cors: true, onUpgrade });
  const gate = {
    ...server,
    url: behind.url.replace(upstream.host, new URL(server.url).host),
    issued: 0,
    expiresOn: undefined,
    beforeToken: undefined,
  };
  return gate;
}
