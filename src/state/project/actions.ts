/** Picking a project's server, and running, loading and saving its calls. */
import type { ConnectionView } from '../../core/engine/connections/view';
import type { CallPreview, ProjectView, SavedCall, ServerPreview } from '../../core/formats/project/api';
import { messageIn } from '../../core/formats/project/message';
import { parseAddress } from '../../core/net/address';
import { UsageError } from '../../core/net/usage-error';
import { CREATE_PROJECT, type Hello, type Target } from '../../core/relay/messages';
import { editCall, editMessage } from '../compose/edit-request';
import { rememberPicked, useCompanion } from '../connections/companion';
import { connectIfNeeded, connectionsAt, targetOf } from '../connections/connect';
import { companion, engine } from '../engine/client';
import { showResult, useView } from '../view';
import { pickedInTab } from './place';
import { projectApi, type ProjectState, refreshProject } from './project';

/** Shows the server's connection, which it makes first if there is none. */
export async function pickServer(
  { environment, file }: ProjectState,
  server: ServerPreview,
): Promise<ConnectionView> {
  const target = await (await projectApi()).pick(server, environment).finally(refreshProject);
  rememberPicked(target);
  if (file) pickedInTab.add(server, environment);
  return connectIfNeeded(target);
}

/** A call that names an address has no credentials of its own, so it uses those of the open connection. */
export async function connectTo(project: ProjectState, name: string): Promise<ConnectionView> {
  const server = project.servers.find((candidate) => candidate.name === name);
  if (server) return pickServer(project, server);
  const earlier = (await connectionsAt(name)).findLast(({ id, phase }) => phase !== 'failed' && targetOf(id));
  const plain: Target = { address: name, headers: [], pins: {} };
  return connectIfNeeded((earlier && targetOf(earlier.id)) ?? plain);
}

async function prepare(project: ProjectState, shown: CallPreview): Promise<[ConnectionView, SavedCall]> {
  const call = await (await projectApi()).call(shown, project.environment).finally(refreshProject);
  return [await connectTo(project, call.server), call];
}

export async function runCall(project: ProjectState, shown: CallPreview): Promise<void> {
  const [{ id }, { method, params }] = await prepare(project, shown);
  useView.setState({ isFollowing: true });
  // A saved message starts a conversation of its own, as it does in the command.
  showResult(
    await (method === 'message'
      ? engine.message(id, { contextId: null, ...messageIn(params) })
      : engine.request(id, method, params)),
  );
}

/** The call that was last put in the composer. Saving it under another name keeps its references. */
let loaded: string | undefined;

export async function loadCall(project: ProjectState, shown: CallPreview): Promise<void> {
  const [connection, { method, params }] = await prepare(project, shown);
  loaded = shown.name;
  if (method === 'message') editMessage(connection, messageIn(params));
  else await editCall(connection, method, params);
}

export async function deleteCall(call: CallPreview): Promise<void> {
  await (await projectApi()).remove(call).finally(refreshProject);
}

function isAt({ where, isCommand }: ServerPreview, address: string): boolean {
  try {
    return !isCommand && parseAddress(where).href === address;
  } catch {
    return false;
  }
}

/** What a call on this connection has for its `server`: a name if the project has one for it, and else the address. */
export function serverOf({ servers }: Pick<ProjectView, 'servers'>, { id, address }: ConnectionView): string {
  const named = useCompanion.getState().hello?.targets.find((target) => target.address === address);
  const picked = targetOf(id)?.name ?? named?.name;
  const server = servers.find(({ name }) => name === picked) ?? servers.find((other) => isAt(other, address));
  return server?.name ?? address;
}

/** Resolves to the reason if the call is not fit to be shared, and so was not saved. */
export async function saveCall(
  project: ProjectState,
  name: string,
  { connection, ...request }: Omit<SavedCall, 'server'> & { connection: ConnectionView },
  replaces: CallPreview | undefined,
): Promise<string | undefined> {
  if (project.problem) throw new UsageError(project.problem);
  const call = { ...request, server: serverOf(project, connection) };
  // The address of a server that has since left the file may have been made from variables.
  const needsName = connection.isProcess || targetOf(connection.id)?.name !== undefined;
  if (project.file && needsName && call.server === connection.address)
    return `${project.file} has no name for this server`;
  const { holdsSecret } = await import('../../core/formats/project/service');
  for (const text of [name, call.server, call.params ?? '', call.expect ?? '']) {
    const plain = text.replace(/\$\{[\w:]+\}/g, '');
    if (holdsSecret(text) || (await engine.maskedText(plain)).text !== plain) return 'it holds a secret';
  }
  await (await projectApi()).save(name, call, project.environment, replaces, loaded).finally(refreshProject);
  return undefined;
}

/** Has the companion create its wirelens.json, and moves there the calls that the browser keeps for this server. */
export async function createProjectFile(
  { calls, environment }: ProjectState,
  connection: ConnectionView,
): Promise<void> {
  const inBrowser = await projectApi();
  const { hello } = useCompanion.getState();
  // The same object stands for the same pairing.
  useCompanion.setState({
    hello: Object.assign(hello!, (await companion.askProject(CREATE_PROJECT)) as Hello),
  });
  const inFile = await projectApi();
  const view = await inFile.view(undefined);
  const server = serverOf(view, connection);
  if (server.startsWith('stdio:'))
    throw new UsageError(
      `Add this server to the "servers" of ${hello!.project!.file}, with \${NAME} for each secret. Its calls stay in this browser.`,
    );
  for (const shown of calls) {
    if (shown.server !== connection.address || view.calls.some(({ name }) => name === shown.name)) continue;
    await inFile.save(shown.name, { ...(await inBrowser.call(shown, environment)), server }, undefined);
    await inBrowser.remove(shown);
  }
  await refreshProject();
}

/** Connects again to the servers that this tab had picked, and still had open when it was reloaded. */
export async function resumePicked(resume: (target: Target) => Promise<void>): Promise<void> {
  for (const [server, environment] of pickedInTab.all()) {
    // If it has changed, the user has to look at it again.
    const target = await (await projectApi()).pick(server, environment ?? undefined).catch(() => undefined);
    if (!target || (await connectionsAt(target.address)).at(-1)?.phase !== 'recorded') continue;
    rememberPicked(target);
    await resume(target);
  }
}
