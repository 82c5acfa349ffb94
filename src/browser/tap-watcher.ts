/** Keeps the page with its taps, while companions come and go. Loaded with the first tap. */
import type { Engine } from '../core/engine/engine';
import type { Network } from '../core/net/ports';
import { randomId } from '../core/net/random-id';
import type { TapNews } from '../core/relay/messages';
import { RESUME_PATH, unsealToken, type Ticket } from '../core/relay/ticket';

/** How long the taps of the last companion get to join the next. */
const REJOIN_MS = 3000;
const RETRY_MS = { first: 50, longest: 1000 };
/** An answer proves that a companion of the user's has the port, but only for now. */
const ANSWER_MS = 2000;

export interface Paired {
  relay: Network;
  news: TapNews;
  closed: Promise<void>;
}

let watched: { engine: Engine; paired: Paired; caughtUp: Promise<void> } | undefined;

/** Resolves once the engine has what the taps have seen so far. */
export function watchTaps(engine: Engine, paired: Paired): Promise<void> {
  if (watched?.engine === engine && watched.paired === paired) return watched.caughtUp;
  const caughtUp = new Promise<void>(
    (onCaughtUp) => void follow(engine, paired, onCaughtUp).finally(onCaughtUp),
  );
  watched = { engine, paired, caughtUp };
  return caughtUp;
}

async function follow(engine: Engine, paired: Paired, onCaughtUp: () => void): Promise<void> {
  const listingOf = (id: string) => paired.news.taps.find((tap) => tap.id === id);
  const timer = setTimeout(() => void engine.giveUpOnTaps((id) => !listingOf(id)), REJOIN_MS);
  await engine.followTaps(paired.relay, { onCaughtUp }).catch(() => 'The companion has stopped.');
  clearTimeout(timer);
  await engine.giveUpOnTaps((id) => listingOf(id)?.isHosted === true);
}

/** Resolves to the token of the next companion at `host`, or to nothing once that is no longer wanted. */
export async function nextToken(
  host: string,
  ticket: Ticket,
  isWanted: () => boolean,
): Promise<string | undefined> {
  for (let wait = RETRY_MS.first; ; wait = Math.min(wait * 1.5, RETRY_MS.longest)) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    const token = isWanted() ? await askForToken(host, ticket).catch(() => undefined) : undefined;
    if (!isWanted()) return undefined;
    if (token !== undefined) return token;
  }
}

async function askForToken(host: string, ticket: Ticket): Promise<string> {
  const nonce = randomId();
  const url = `http://${host}${RESUME_PATH}?issued=${ticket.issued}&nonce=${nonce}`;
  const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(ANSWER_MS) });
  return unsealToken(new Uint8Array(await response.arrayBuffer()), ticket, nonce);
}
