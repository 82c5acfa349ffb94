import type { Header } from '../records';
import { learnFromUser, maskHeader } from './mask-record';
import { Secrets, type Scope } from './secrets';

/** Masks what the user typed. It learns nothing, or every keystroke of a token would become a secret of its own. */
export function maskDraft(draft: unknown, learned: Secrets, scope: Scope = 'all'): unknown {
  const known = learned.known.all.filter(({ isCredential }) => isCredential || scope === 'all');
  const secrets = new Secrets({ values: known.map(({ value }) => value) });

  function mask(value: unknown, key: string): unknown {
    if (typeof value === 'string') return key === 'base64' ? value : maskText(value, key);
    if (Array.isArray(value)) return value.map((item) => mask(item, key));
    if (typeof value !== 'object' || !value) return value;
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, mask(member, name)]));
  }

  function maskText(text: string, key: string): string {
    if (key === 'address' || key === 'url') learnFromUser(text, [], secrets);
    // The quote ends a value that is still being typed.
    if (key !== 'headerLines') return secrets.text(`${text}"`, scope).replace(/"$/, '');
    return text.replace(/^([^:\n]+)(?:: *(.*))?$/gm, (_, name: string, value: string | undefined) => {
      // A token that was pasted with no name.
      if (value === undefined) return '';
      const header: Header = [name, value];
      learnFromUser('', [header], secrets);
      return maskHeader(header, secrets, scope).join(': ');
    });
  }

  return mask(draft, '');
}
