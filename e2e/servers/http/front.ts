import { request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import type { IncomingMessage } from 'node:http';
import { listen, type Listener } from './listen';

export interface FrontOptions {
  /** Taken in turn, a request each. */
  replicas: string[];
  /** Gives a status to turn a request or an upgrade away with. */
  guard?: (req: IncomingMessage) => number | undefined | false;
  /** Edits the headers of each response. */
  edit?: (headers: Record<string, unknown>, req: IncomingMessage) => void;
}

/** What stands in front of real servers: a round-robin balancer, or the middleware that guards them. */
export async function startFront({ replicas, guard, edit }: FrontOptions): Promise<Listener> {
  let turn = 0;
  const next = (): URL => new URL(replicas[turn++ % replicas.length]!.replace(/^ws/, 'http'));
  const front = await listen(
    (req, res) => {
      const refusal = req.method !== 'OPTIONS' && guard?.(req);
      if (refusal) return void res.writeHead(refusal, { 'Access-Control-Allow-Origin': '*' }).end();
      const outgoing = request(next().origin, {
        method: req.method,
        path: req.url,
        headers: req.headers,
        agent: false,
      });
      outgoing.on('response', (incoming) => {
        edit?.(incoming.headers, req);
        res.writeHead(incoming.statusCode ?? 502, incoming.headers).flushHeaders();
        pipeline(incoming, res, () => {});
      });
      outgoing.on('error', () => res.destroy());
      res.on('close', () => outgoing.destroy());
      req.pipe(outgoing);
    },
    0,
    (req, head) => {
      const refusal = guard?.(req);
      if (refusal) return void req.socket.end(`HTTP/1.1 ${refusal} No\r\nContent-Length: 0\r\n\r\n`);
      const upstream = connect(Number(next().port), '127.0.0.1');
      const headers = Object.entries(req.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
      upstream.write(`GET ${req.url} HTTP/1.1\r\n${headers.join('')}\r\n${head.toString()}`);
      pipeline(req.socket, upstream, req.socket, () => {});
    },
  );
  const { protocol, pathname } = new URL(replicas[0]!);
  return { ...front, url: front.url.replace('http:', protocol) + pathname.replace(/^\/$/, '') };
}

export const USERS = { first: 'Bearer first-0123456789', second: 'Bearer second-0123456789' };

const sessionOf = ({ headers, url }: IncomingMessage): string | undefined =>
  (headers['mcp-session-id'] as string | undefined) ?? /sessionId=(.*)/.exec(url ?? '')?.[1];

export const isSignedIn = ({ headers }: IncomingMessage): boolean =>
  Object.values(USERS).includes(headers.authorization ?? '');

/** Three ways to guard a server that has sessions, of which only the last is right. */
export const GUARDS = {
  atTheDoorAlone: (): FrontOptions['guard'] => (req) =>
    sessionOf(req) === undefined && !isSignedIn(req) && 401,
  anyUser: (): FrontOptions['guard'] => (req) => !isSignedIn(req) && 401,
  bound(): FrontOptions['guard'] {
    const owners = new Map<string | undefined, string | undefined>();
    return (req) => {
      const session = sessionOf(req);
      if (!isSignedIn(req)) return 401;
      if (session !== undefined && !owners.has(session)) owners.set(session, req.headers.authorization);
      return session !== undefined && owners.get(session) !== req.headers.authorization && 404;
    };
  },
};
