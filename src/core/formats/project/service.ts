/** Answers a page's requests about a project. Only `calls` is ever written, and nothing in a call is run or expanded. */
import { standInIn } from '../../capture/masking/find-stand-in';
import { Secrets } from '../../capture/masking/secrets';
import { encodeUtf8 } from '../../framing/bytes';
import { compact, textAt } from '../../json/text';
import { oneLine } from '../../model/phrases';
import { requireJsonText } from '../../net/require-json';
import { UsageError } from '../../net/usage-error';
import type { CallPreview, ProjectApi, ProjectView, SavedCall, ServerPreview } from './api';
import { type Change, changesBetween, textOfCall, withChange } from './edit';
import { messageIn } from './message';
import { callIn, withReferences } from './params';
import { MAX_PROJECT_BYTES, type Project, readProject, TOO_LARGE } from './read';
import { environmentOf, previewOf, REFERENCE } from './resolve';

/** Where a project's text is kept. */
export interface ProjectStore<Target> {
  read(): string;
  /** Replaces the text in one step. It may call `edit` again, if someone else has written meanwhile. */
  update(edit: (text: string) => string): Promise<void>;
  /** Makes a server of this text ready to be connected to. */
  prepare(text: string, server: string, environment: string | undefined): Promise<Target>;
}

const MAX_SUMMARY = 120;

/** The line of the first value in a text that looks like a secret. A reference is none, but its default may be. */
export function lineOfSecret(text: string): number | undefined {
  const literal = text.replace(REFERENCE, (_reference, _name, fallback = '') => fallback as string);
  const [first] = new Secrets().spansIn(literal);
  return first && literal.slice(0, first.start).split(/\r\n?|\n/).length;
}

function revisionOf(call: SavedCall): string {
  const text = JSON.stringify(call);
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `${text.length}:${hash}`;
}

function summaryOf({ method, params }: SavedCall): string {
  if (method !== 'message')
    return textAt(params, 'arguments') ?? (textAt(params, 'name') ? '' : (params ?? ''));
  return messageIn(params)
    .parts.map((part) => (part.type === 'text' ? part.text : `[${part.name ?? part.type}]`))
    .join(' ');
}

function previewOfCall(name: string, call: SavedCall): CallPreview {
  const { server, method, params } = call;
  const item: unknown = JSON.parse(textAt(params, 'name') ?? 'null');
  return {
    name,
    server,
    method,
    item: typeof item === 'string' ? item : undefined,
    summary: oneLine(summaryOf(call), MAX_SUMMARY),
    isTest: call.expect !== undefined,
    revision: revisionOf(call),
  };
}

/** A page asks for them every few seconds. */
const previews = new WeakMap<Project, CallPreview[]>();

function previewsOfCalls(project: Project): CallPreview[] {
  if (!previews.has(project))
    previews.set(
      project,
      Array.from(project.calls, ([name, call]) => previewOfCall(name, call)),
    );
  return previews.get(project)!;
}

function requireAsShown({ calls }: Project, name: string, shown: CallPreview | undefined): void {
  const call = calls.get(name);
  if ((call && revisionOf(call)) !== shown?.revision)
    throw new UsageError(`Someone has just changed the call “${name}”. Look at it, and try again.`);
}

export const holdsSecret = (text: string): boolean => (standInIn(text) ?? lineOfSecret(text)) !== undefined;

export class ProjectService<Target> implements ProjectApi<Target> {
  constructor(readonly store: ProjectStore<Target>) {}

  async view(wanted: string | undefined): Promise<ProjectView> {
    const project = readProject(this.store.read());
    const environment = environmentOf(project, project.environments.has(wanted!) ? wanted : undefined);
    return {
      environment: environment.name,
      environments: [...project.environments.keys()],
      servers: Array.from(project.servers.keys(), (name) => previewOf(project, name, environment)),
      calls: previewsOfCalls(project),
    };
  }

  async pick(shown: ServerPreview, environment: string | undefined): Promise<Target> {
    const text = this.store.read();
    const project = readProject(text);
    const { name } = shown;
    const now = project.servers.has(name) && previewOf(project, name, environmentOf(project, environment));
    if (JSON.stringify(now) !== JSON.stringify(shown))
      throw new UsageError(`Someone has just changed the server “${name}”. Look at it, and pick it again.`);
    return this.store.prepare(text, name, environment);
  }

  async call(shown: CallPreview, environment: string | undefined): Promise<SavedCall> {
    const project = readProject(this.store.read());
    requireAsShown(project, shown.name, shown);
    return callIn(project, shown.name, environmentOf(project, environment));
  }

  async save(
    name: string,
    call: SavedCall,
    environment: string | undefined,
    replaces?: CallPreview,
    source = name,
  ): Promise<void> {
    const { server, method } = call;
    if (![name, server, method].every((value) => typeof value === 'string' && value.trim()))
      throw new UsageError('A call needs a name, a server and a method.');
    if ((call.params?.length ?? 0) + (call.expect?.length ?? 0) > MAX_PROJECT_BYTES)
      throw new UsageError(`The call is too large. ${TOO_LARGE}`);
    const params = call.params && compact(requireJsonText(call.params, 'The params'));
    const expect = call.expect && compact(requireJsonText(call.expect, 'What it expects'));
    if ([name, server, method, params ?? '', expect ?? ''].some(holdsSecret))
      throw new UsageError('The call holds a secret, or a stand-in for one, so it was not saved.');
    const path = ['calls', name];
    return this.#change((project): Change[] => {
      requireAsShown(project, name, replaces);
      const isSameItem = (other: SavedCall | undefined): boolean =>
        other?.server === server &&
        other.method === method &&
        textAt(other.params, 'name') === textAt(params, 'name');
      const old = project.calls.get(name);
      if (old && !isSameItem(old))
        throw new UsageError(`Another call is named “${name}”. Choose another name.`);
      let written = params;
      for (const earlier of new Set([source, name]))
        if (written && isSameItem(project.calls.get(earlier)))
          written = withReferences(project, earlier, environmentOf(project, environment), written);
      if (!old) return [[path, textOfCall({ server, method, params: written, expect })]];
      return [
        ...changesBetween([...path, 'params'], old.params, written),
        ...changesBetween([...path, 'expect'], old.expect, expect ?? old.expect),
      ];
    });
  }

  /** Changes only the values that differ, so the comments among them stay. */
  setExpect(shown: CallPreview, expect: string): Promise<void> {
    if (holdsSecret(expect))
      throw new UsageError(`The result of “${shown.name}” holds a secret, so it was not saved.`);
    return this.#change((project) => {
      requireAsShown(project, shown.name, shown);
      return changesBetween(['calls', shown.name, 'expect'], project.calls.get(shown.name)!.expect, expect);
    });
  }

  remove(shown: CallPreview): Promise<void> {
    return this.#change((project) => {
      requireAsShown(project, shown.name, shown);
      return [[['calls', shown.name], undefined]];
    });
  }

  #change(changesTo: (project: Project) => Change[]): Promise<void> {
    return this.store.update((text) => {
      const edited = changesTo(readProject(text)).reduce(withChange, text);
      if (encodeUtf8(edited).length > MAX_PROJECT_BYTES)
        throw new UsageError(`With this call, the file would be too large. ${TOO_LARGE}`);
      // A file that could not be read again is never written.
      readProject(edited);
      return edited;
    });
  }
}
