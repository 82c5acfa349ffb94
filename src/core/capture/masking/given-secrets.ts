import { isUsersSecret } from './mask-record';
import { findSecrets } from './find-secrets';

export type GivenSecret = [value: string, name: string];

/** The credentials among headers that the user gave. */
export const secretsOfHeaders = (headers: [string, string][]): GivenSecret[] =>
  headers.filter(isUsersSecret).map(([name, value]) => [value.replace(/^(Bearer|Basic) +/i, ''), name]);

/** The secrets among a stdio server's arguments, and in the environment that a config gives it. */
export function secretsOfCommand(command: { args: string[]; env?: Record<string, string> }): GivenSecret[] {
  const settings = Object.entries(command.env ?? {}).map(([name, value]) => `${name}=${value}`);
  return [...command.args, ...settings].flatMap((text) =>
    Array.from(findSecrets(text, []), ({ value, name }): GivenSecret => [value, name]),
  );
}
