import { holdsStandIn } from '../../core/capture/masking/stand-ins';
import { useDraft } from '../../state/drafts';
import { create } from 'zustand';
import { BLANK_FORM, type AddressForm } from './address-form';

type KeptForm = Omit<AddressForm, 'token'>;

/** The address in a `#connect=…` link. It only fills the box: a link alone never sends a request. */
export function linkedAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('connect') ?? undefined;
}

const useTyped = create<{ form?: AddressForm }>(() =>
  linkedAddress() === undefined ? {} : { form: { ...BLANK_FORM, address: linkedAddress()! } },
);

const withoutMasked = (lines: string): string =>
  lines
    .split('\n')
    .filter((line) => !holdsStandIn(line))
    .join('\n');

/** Until the user types, it holds what they had typed last time, less the secrets. */
export function useAddressForm(): [AddressForm, (form: AddressForm) => void] {
  const [kept, keep] = useDraft<KeptForm>('address form', BLANK_FORM);
  const restored = {
    token: '',
    pins: kept.pins,
    address: withoutMasked(kept.address),
    headerLines: withoutMasked(kept.headerLines),
  };
  function edit(form: AddressForm): void {
    useTyped.setState({ form });
    // A command or a config may hold a secret anywhere.
    keep({
      address: /[\s{]/.test(form.address.trim()) ? '' : form.address,
      headerLines: form.headerLines,
      pins: form.pins,
    });
  }
  return [useTyped(({ form }) => form) ?? restored, edit];
}
