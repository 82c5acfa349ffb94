/** Which changes to an entry of an MCP server's catalog break its clients. */
import { type BreakingChange, lost } from '../diff/breaks';
import { schemaBreaks } from '../json-schema/compatibility/breaks';
import type { Json } from '../json/json';
import { isObject } from '../json/values';
import type { Section } from '../model/catalog';

const WORDS = {
  input: { whole: 'its input', part: 'argument' },
  output: { whole: 'its output', part: 'output' },
};

function inSchema(role: 'input' | 'output', oldTool: Json, newTool: Json): BreakingChange[] {
  const [old, now] = [oldTool.get(`${role}Schema`), newTool.get(`${role}Schema`)];
  if (role === 'output' && !(old.exists && now.exists))
    return old.exists ? [{ text: 'no longer has an output schema' }] : [];
  const { whole, part } = WORDS[role];
  return schemaBreaks(old, now, role).map(({ place, change, isUncertain }) => ({
    text: `${place ? `${part} ${place.replace(/^\./, '')}` : whole} ${change}`,
    isUncertain,
  }));
}

/** That of a handshake, or else the newest that server/discover gave. */
const revisionOf = (server: Json): string =>
  server.get('protocolVersion').string ?? server.get('supportedVersions').strings.toSorted().at(-1) ?? '';

function inTool(old: Json, now: Json, servers: [Json, Json]): BreakingChange[] {
  // Only one revision has `taskSupport`.
  const isOneRevision = revisionOf(servers[0]) === revisionOf(servers[1]);
  const [before, after] = [old, now].map(
    (tool) => tool.get('execution').get('taskSupport').string ?? 'forbidden',
  );
  const tasks = after === 'required' ? 'must now be called as a task' : 'can no longer be called as a task';
  return [
    ...inSchema('input', old, now),
    ...inSchema('output', old, now),
    ...(!isOneRevision || before === after || after === 'optional' ? [] : [{ text: tasks }]),
  ];
}

function inPrompt(old: Json, now: Json): BreakingChange[] {
  const names = (prompt: Json, isRequired?: true): string[] =>
    prompt
      .get('arguments')
      .items.filter((argument) => !isRequired || argument.get('required').value === true)
      .flatMap((argument) => argument.get('name').string ?? []);
  const known = new Set(names(old));
  return [
    ...lost(names(old), names(now), (name) => `argument ${name} was removed`),
    ...lost(
      names(now, true),
      names(old, true),
      (name) => `argument ${name} ${known.has(name) ? 'is now required' : 'is new and required'}`,
    ),
  ];
}

function inResource(old: Json, now: Json): BreakingChange[] {
  const [before, after] = [old, now].map((resource) => resource.get('mimeType').string);
  return before && after && before !== after ? [{ text: `changed type from ${before} to ${after}` }] : [];
}

/** The paths of the members that are true or an object, as in `resources.subscribe`. */
const capabilitiesIn = (holder: Json, levels: number): string[] =>
  holder.keys.flatMap((key) => {
    const member = holder.get(key);
    if (member.value !== true && !isObject(member.value)) return [];
    return [key, ...(levels > 1 ? capabilitiesIn(member, levels - 1) : []).map((inner) => `${key}.${inner}`)];
  });

/** A list that is gone shows as its entries, and a client works on if it is not told of changes. */
const HARMLESS = /^(tools|prompts|resources|experimental|extensions)$|\.listChanged$/;

function inServer(old: Json, now: Json): BreakingChange[] {
  // Each client may have been answered in another revision, with other capabilities.
  if (old.get('protocolVersion').string !== now.get('protocolVersion').string) {
    const [before, after] = [revisionOf(old), revisionOf(now)];
    return after < before
      ? [{ text: `answered in ${after}, and no longer in ${before}`, isUncertain: true }]
      : [];
  }
  const [before, after] = [old, now].map((server) =>
    capabilitiesIn(server.get('capabilities'), 2).filter((path) => !HARMLESS.test(path)),
  );
  return [
    ...lost(
      old.get('supportedVersions').strings,
      now.get('supportedVersions').strings,
      (revision) => `no longer speaks ${revision}`,
    ),
    ...lost(before!, after!, (path) => `no longer has the capability ${path}`),
  ];
}

const BY_SECTION: Partial<Record<Section, typeof inTool>> = {
  about: inServer,
  tools: inTool,
  prompts: inPrompt,
  resources: inResource,
  templates: inResource,
};

export const catalogBreaks = (
  section: Section,
  old: Json,
  now: Json,
  servers: [Json, Json],
): BreakingChange[] => BY_SECTION[section]?.(old, now, servers) ?? [];
