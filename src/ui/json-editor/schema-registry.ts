import { inertSchema } from './inert-schema';
import { jsonDefaults } from './monaco';

/** Monaco keeps one list of schemas for the page, so each is matched to its editor's model by address. */
const schemaTexts = new Map<string, string>();

export function setModelSchema(model: string, schema: unknown): void {
  const text = schema === undefined ? undefined : JSON.stringify(inertSchema(schema));
  // Publishing restarts Monaco's worker, so an unchanged schema is skipped.
  if (text === schemaTexts.get(model)) return;
  if (text === undefined) schemaTexts.delete(model);
  else schemaTexts.set(model, text);
  publish();
}

function publish(): void {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    comments: 'error',
    trailingCommas: 'error',
    schemaValidation: 'warning',
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    schemas: Array.from(schemaTexts, ([model, text]) => ({
      uri: `${model}.schema`,
      fileMatch: [model],
      schema: JSON.parse(text) as unknown,
    })),
  });
}

publish();
