/** Turns a capture into mock servers. It has no network of its own: a host hands it requests and messages. */
import { Capture } from '../capture/capture';
import type { ProtocolId } from '../capture/records';
import { loadingApi } from '../engine/files/load';
import { ProtocolLoader } from '../engine/protocols';
import type { Recording } from '../formats/recording';
import { Model } from '../model/model';
import { counted } from '../model/phrases';
import { Payloads } from '../model/rows/payloads';
import { NO_NETWORK } from '../net/ports/no-network';
import { sliceBreaks } from '../net/ports/time-slices';
import { Recorder } from '../net/transport/recorder';
import { UsageError } from '../net/usage-error';
import { A2aEndpoint } from './a2a/endpoint';
import { a2aProtocol } from './a2a/protocol';
import { McpEndpoint } from './mcp/endpoint';
import { callText } from './miss';
import { INTERRUPTION_MS, type MockOptions } from './options';
import { readServers } from './read-servers';
import { Responder } from './responder';
import { Script } from './script';
import { respond, trimmedPath, type Endpoint } from './wire';

export interface MockServer {
  name: string;
  protocol: ProtocolId;
  endpoint: Endpoint;
  script: Script;
}

const NOTHING_TO_MOCK = 'It holds no MCP or A2A request with its answer, so there is nothing to mock.';

/** Adds to the recording's remarks what it left out. Throws a `UsageError` if nothing is left to serve. */
export async function createMocks(recording: Recording, options: MockOptions): Promise<MockServer[]> {
  const [capture, protocols] = [new Capture(), new ProtocolLoader()];
  // A mock plays faults as they were recorded, and has no use for findings.
  const model = new Model(await protocols.loadAll(), { isChecked: false });
  const recorder = new Recorder(capture, model, { direct: NO_NETWORK }, options.clock);
  await loadingApi({ recorder, protocols }).load(recording);

  const recorded = await readServers(new Payloads(capture, model), sliceBreaks(options.clock));
  const leftOut = recorded.reduce((sum, { reader }) => sum + reader.leftOut, 0);
  if (leftOut > 0)
    recording.remarks.push(
      `Left out ${counted(leftOut, 'call')} that Wirelens had changed, answered or failed.`,
    );
  const servers = recorded.flatMap(({ connection, mcp, agent, paths, reader }): MockServer[] => {
    const script = new Script(reader.takes);
    // A probe for a protocol that the server does not speak gets only errors.
    const hasResult = script.takes.some(({ opening }) => opening.steps.some(({ type }) => type === 'result'));
    if (!hasResult && !agent) return [];
    const responder = new Responder(mcp ?? a2aProtocol, script, options);
    const endpoint = mcp
      ? new McpEndpoint(mcp, responder, [...paths])
      : new A2aEndpoint(responder, agent, [...paths], !options.isInPage);
    return [
      {
        name: agent?.card.get('name').string ?? connection.name,
        protocol: mcp ? 'mcp' : 'a2a',
        endpoint,
        script,
      },
    ];
  });
  if (servers.length === 0) throw new UsageError([NOTHING_TO_MOCK, ...recording.remarks].join(' '));
  return servers;
}

/** Names the calls that will keep a client waiting, if there are any. */
export function unfinishedText(servers: MockServer[]): string | undefined {
  const [first, ...others] = servers.flatMap(({ script }) => [...script.unfinished.values()]);
  const more = others.length > 0 ? ` and ${counted(others.length, 'other call')}` : '';
  const advice = `Do the same within ${INTERRUPTION_MS / 1000} seconds, or the call fails.`;
  return first && `Recorded only as canceled or steered: ${callText(first)}${more}. ${advice}`;
}

/** The server whose path is the longest match. */
export function serverAt(servers: MockServer[], url: string): MockServer | undefined {
  const path = trimmedPath(new URL(url).pathname);
  const matches = servers.flatMap((server) =>
    server.endpoint.paths
      .map(trimmedPath)
      .filter((own) => own === path || (server.endpoint.hasRoutes && path.startsWith(`${own}/`)))
      .map(({ length }) => ({ server, length })),
  );
  return matches.sort((a, b) => b.length - a.length)[0]?.server;
}

export const addressOf = ({ endpoint }: MockServer, origin: string): string =>
  origin + (endpoint.path === '/' ? '' : endpoint.path);

/** Answers an HTTP request to an origin that these servers share. */
export async function fetchFrom(servers: MockServer[], request: Request): Promise<Response> {
  const server = serverAt(servers, request.url);
  if (server) return server.endpoint.fetch(request);
  const addresses = servers.map((other) => addressOf(other, new URL(request.url).origin));
  return respond(404, `Nothing was recorded at this path. Use ${addresses.join(' or ')}.`, {
    'Content-Type': 'text/plain; charset=utf-8',
  });
}

/** Groups servers into as few origins as their recorded paths allow. */
export function byOrigin(servers: MockServer[]): MockServer[][] {
  const origins: { servers: MockServer[]; paths: Set<string> }[] = [];
  for (const server of servers) {
    const paths = server.endpoint.paths.map(trimmedPath);
    let origin = origins.find((one) => !paths.some((path) => one.paths.has(path)));
    if (!origin) origins.push((origin = { servers: [], paths: new Set() }));
    origin.servers.push(server);
    for (const path of paths) origin.paths.add(path);
  }
  return origins.map((origin) => origin.servers);
}
