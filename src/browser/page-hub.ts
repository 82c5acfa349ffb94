/** Loaded with the first companion, or the first tap inside the page. */
import { Hub } from '../core/intercept/hub';
import { Hubs } from '../core/intercept/hubs';
import { remoteHub } from '../core/intercept/remote-hub';
import { clock } from './clock';
import { shared } from './shared';

/** The hub of the taps that run inside the page. */
export const pageHub = new Hub();

const hubs = (shared.hubs = new Hubs(pageHub, () => shared.changes.announce()));

export const followCompanionHub = (ask: (call: unknown[]) => Promise<unknown>): void =>
  void hubs.followCompanion(remoteHub(ask, clock));
