import { asArray, asObject, asString } from '../../json/values';
import { UsageError } from '../../net/usage-error';

/** What a config's `${…}` variables can refer to. */
export interface ConfigContext {
  env: Record<string, string | undefined>;
  workspaceFolder?: string;
  userHome?: string;
  pathSeparator?: string;
}

/** Expands the variables in a text. An unset one for which `isKept` holds stays as written, for the server to expand. */
export type Expand = (text: string, isKept?: (name: string) => boolean) => string;

const REFERENCE = /\$\{((?:[^{}]|\{[^{}]*\})*)\}/g;
const ENVIRONMENT_VARIABLE = /^(?:env:([^:]+)|([A-Za-z_]\w*))(?::-(.*))?$/s;
const EDITOR_VARIABLE = /^(?:config|command|workspaceFolder):(?!-)/;

/** A variable without a value is an error: an empty token would only fail later, and less clearly. */
export function variableExpander(context: ConfigContext, inputs: unknown): Expand {
  const { env, workspaceFolder, userHome, pathSeparator = '/' } = context;
  const predefined = new Map([
    ['workspaceFolder', workspaceFolder],
    ['workspaceFolderBasename', workspaceFolder?.split(/[\\/]/).findLast(Boolean)],
    ['userHome', userHome],
    ['pathSeparator', pathSeparator],
    ['/', pathSeparator],
  ]);

  function inputValue(id: string, reference: string): string {
    const name = upperSnakeCase(id);
    const input = asArray(inputs).find((candidate) => asObject(candidate).id === id);
    return asString(env[name]) ?? asString(asObject(input).default) ?? missing(reference, name);
  }

  const expand: Expand = (text, isKept) =>
    text.replace(REFERENCE, (reference, inner: string) => {
      if (predefined.has(inner)) return predefined.get(inner) ?? missing(reference);
      if (inner.startsWith('input:')) return inputValue(inner.slice('input:'.length), reference);
      if (EDITOR_VARIABLE.test(inner)) return missing(reference);
      const [, prefixed, plain, fallback] = ENVIRONMENT_VARIABLE.exec(inner) ?? [];
      const name = prefixed ?? plain;
      // This is shell syntax, such as `${1}` or `${file%.txt}`, and stays as it is.
      if (name === undefined) return reference;
      const value = asString(env[name]);
      if (fallback !== undefined) return value || expand(fallback, isKept);
      return value ?? (plain && isKept?.(name) ? reference : missing(reference, name));
    });
  return expand;
}

const upperSnakeCase = (id: string): string =>
  id
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/\W+/g, '_')
    .toUpperCase();

function missing(reference: string, name?: string): never {
  const alternative = name ? `, or set the environment variable ${name}` : '';
  throw new UsageError(`${reference} has no value. Replace it with its value${alternative}.`);
}
