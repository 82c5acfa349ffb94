import type { Json } from '../json/json';
import { asObject, isObject } from '../json/values';
import type { CatalogItem } from '../model/catalog';
import type { Place, Report, Rule } from '../model/rule';
import { oneLine } from '../model/phrases';

const TOOL_SHAPE: Rule = {
  id: 'mcp-tool-shape',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Leave out what is not set, rather than sending null. Strict clients reject the whole list.',
  fix: 'Leave out what is not set, rather than sending null. Strict clients reject the whole list.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
};

const STRUCTURED_CONTENT: Rule = {
  id: 'mcp-structured-content',
  level: 'error',
  side: 'server',
  scope: 'Any',
  summary: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  fix: 'Return structuredContent that fits the outputSchema, or declare no outputSchema.',
  spec: 'https://modelcontextprotocol.io/specification/2026-07-28',
};

const isString = (value: unknown): boolean => typeof value === 'string';
const isSchema = (value: unknown): boolean =>
  isObject(value) &&
  [undefined, true].includes(value.properties === undefined ? undefined : isObject(value.properties)) &&
  (value.type === undefined ||
    [value.type]
      .flat()
      .every((type) =>
        /^(object|array|string|number|integer|boolean|null)$/.test(isString(type) ? (type as string) : ''),
      ));

const TOOL_MEMBERS = [
  { name: 'name', fits: isString, wanted: 'a string', isRequired: true },
  { name: 'inputSchema', fits: isSchema, wanted: 'a JSON Schema', isRequired: true },
  { name: 'title', fits: isString, wanted: 'a string' },
  { name: 'description', fits: isString, wanted: 'a string' },
  { name: 'annotations', fits: isObject, wanted: 'an object' },
  { name: 'outputSchema', fits: isSchema, wanted: 'a JSON Schema' },
];

export function checkTools(result: Json, place: Place, report: Report): void {
  for (const tool of result.get('tools').items) {
    for (const { name, fits, wanted, isRequired } of TOOL_MEMBERS) {
      const { value } = tool.get(name);
      if (value === undefined ? !isRequired : fits(value)) continue;
      const found = value === undefined ? 'missing' : oneLine(tool.get(name).text, 60);
      report(TOOL_SHAPE, `A tool’s ${name} must be ${wanted}, and is ${found}.`, place, {
        at: tool.get(name),
      });
    }
  }
}

export function checkToolResult(
  tool: CatalogItem | undefined,
  result: Json,
  place: Place,
  report: Report,
): void {
  const isFinished =
    result.get('content').exists && (result.get('resultType').string ?? 'complete') === 'complete';
  if (!isSchema(asObject(tool?.definition).outputSchema) || !isFinished || result.get('task').exists) return;
  if (result.get('isError').value === true || result.get('structuredContent').value !== undefined) return;
  report(
    STRUCTURED_CONTENT,
    'The tool declares an outputSchema, but its result has no structuredContent.',
    place,
    { at: result.get('structuredContent') },
  );
}
