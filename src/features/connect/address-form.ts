import { headerValue, mergeHeaders } from '../../core/capture/headers';
import type { Header, Pins } from '../../core/capture/records';
import type { PastedTarget } from '../../core/formats/paste/read';
import { bearerHeader, parseHeaderLines } from '../../core/net/header-rules';
import type { Target } from '../../core/relay/messages';

export interface AddressForm {
  address: string;
  token: string;
  headerLines: string;
  pins: Pins;
  /** By a credential's value, the origins that it came with or has been sent to. */
  origins: ReadonlyMap<string, string[]>;
}

export const BLANK_FORM: AddressForm = {
  address: '',
  token: '',
  headerLines: '',
  pins: {},
  origins: new Map(),
};

function headersOf({ headerLines, token }: AddressForm): Header[] {
  return mergeHeaders(parseHeaderLines(headerLines.split('\n')), token.trim() ? [bearerHeader(token)] : []);
}

/** Adds the form's headers and pins to each server that its address box holds. */
export const targetsOf = (pasted: PastedTarget[], form: AddressForm): Target[] =>
  pasted.map(({ address, headers }) => ({
    address,
    headers: mergeHeaders(headersOf(form), headers),
    pins: form.pins,
  }));

/** Spreads a pasted command or config over the fields, where it can be seen and changed. */
export function filledFrom({ address, headers }: PastedTarget, form: AddressForm): AddressForm {
  const token = /^bearer\s+(.+)/i.exec(headerValue(headers, 'authorization') ?? '')?.[1] ?? '';
  const others = headers.filter(([name]) => !token || name.toLowerCase() !== 'authorization');
  return { ...form, address, token, headerLines: others.map((header) => header.join(': ')).join('\n') };
}
