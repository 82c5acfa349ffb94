import { structuredPatch } from 'diff';
import { secretsOfAddress, secretsOfCommand } from '../../core/capture/masking/known/given-secrets';
import { Secrets } from '../../core/capture/masking/secrets';
import type { Header } from '../../core/capture/records';
import { commandWords, urlOf } from '../../core/formats/config/entry';
import { writtenEntries } from '../../core/formats/config/read';
import type { ConfigText } from '../../core/formats/config/wrap/config-text';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../core/json/values';

/** The name of a variable is no secret, though its default may be. */
const VARIABLE = /^\$(?:\w+|\{(?!.*:-)[\w:.-]+\})$/;

const pairsOf = (value: unknown): Header[] =>
  Object.entries(asObject(value)).map(([name, text]) => [name, asString(text) ?? '']);

function secretsOfEntry(entry: JsonObject): [value: string, name: string][] {
  const launch = isObject(entry.command) ? entry.command : entry;
  const args = [...commandWords(asString(launch.command) ?? ''), ...asArray(launch.args).map(String)];
  const headers = [entry.headers, entry.http_headers, asObject(entry.requestInit).headers].flatMap(pairsOf);
  return [
    ...secretsOfCommand({ args, env: Object.fromEntries(pairsOf(launch.env)) }),
    ...secretsOfAddress(asString(urlOf(entry)) ?? '', headers),
  ];
}

function secretsOf({ root }: ConfigText): Secrets {
  const secrets = new Secrets();
  for (const { entry } of writtenEntries(root))
    for (const [value, name] of secretsOfEntry(asObject(entry)))
      if (!VARIABLE.test(value)) secrets.known.learn(value, name, 'given');
  return secrets;
}

export const withoutSecrets = (config: ConfigText, changed: string): string =>
  secretsOf(config).text(changed);

/** The lines that change, with their secrets masked: a screen gets shared, and the rest of a config is not the point. */
export function previewOf(config: ConfigText, changed: string): string {
  const secrets = secretsOf(config);
  const [before, after] = [config.text, changed].map((text) => secrets.text(text).replace(/\r\n?/g, '\n'));
  return structuredPatch('', '', before!, after!, '', '', { context: 0 })
    .hunks.flatMap(({ oldStart, lines }) => [
      `Line ${oldStart}:`,
      ...lines.filter((line) => line[0] !== '\\'),
    ])
    .join('\n');
}
