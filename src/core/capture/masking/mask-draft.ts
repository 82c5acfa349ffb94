import type { Header } from '../records';
import { learnFromUser, maskHeader } from './mask-record';
import { kindOf } from './rules/secret-names';
import { replaced } from './rules/found';
import { maskBytes, type Scope, type Secrets } from './secrets';

const HEX_PAIR = /[\da-f]{2}/gi;

/** Masks what the user typed. Nothing is learned from it, or every prefix of a token would become a secret. */
export function maskDraft(draft: unknown, learned: Secrets, scope: Scope = 'all'): unknown {
  const secrets = learned.fork();

  function mask(value: unknown, key: string): unknown {
    if (typeof value === 'string') return maskText(value, key);
    if (Array.isArray(value)) return value.map((item) => mask(item, key));
    if (typeof value !== 'object' || !value) return value;
    const isHex = 'isHex' in value && value.isHex === true;
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [
        name,
        isHex && name === 'body' ? maskHex(String(member)) : mask(member, name),
      ]),
    );
  }

  function maskText(text: string, key: string): string {
    if (key === 'address' || key === 'url') learnFromUser(text, [], secrets);
    if (key === 'headerLines') return maskHeaderLines(text);
    // What was typed into one field is kept under the field's name or its pointer.
    const name = /[\w.-]*$/.exec(key.slice(-64))![0];
    const member = JSON.stringify({ [name]: text });
    if (scope === 'all' && kindOf(name) && secrets.spansIn(member).length > 0)
      return secrets.standIn(text, name);
    // A masked number becomes a string, since a number field would show its stand-in as an ordinary zero.
    return replaced(text, secrets.spansIn(text, {}, scope), ({ standIn, isNumber, value, name: under }) =>
      isNumber ? `"${secrets.standIn(value, under)}"` : standIn,
    );
  }

  function maskHeaderLines(text: string): string {
    return text.replace(/^([^:\n]+)(?:: *(.*))?$/gm, (_, name: string, value: string | undefined) => {
      // A line without a colon may be a token that was pasted alone.
      if (value === undefined) return '';
      const header: Header = [name, value];
      learnFromUser('', [header], secrets);
      return maskHeader(header, secrets, scope).join(': ');
    });
  }

  function maskHex(hex: string): string {
    const bytes = Uint8Array.from(hex.match(HEX_PAIR) ?? [], (pair) => parseInt(pair, 16));
    const masked = maskBytes(bytes, secrets, scope);
    let index = -1;
    return hex.replace(HEX_PAIR, (pair) =>
      masked[++index] === bytes[index] ? pair : masked[index]!.toString(16),
    );
  }

  return mask(draft, '');
}
