import { asHttp } from '../net/address';

/** Addresses that differ only in their query or a trailing slash count as one server. */
export const signInIdOf = (address: URL): string =>
  asHttp(address).origin + address.pathname.replace(/\/$/, '');
