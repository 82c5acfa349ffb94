import { counted, duration, joined, oneLine } from '../phrases';
import type { Caption } from '../protocol';
import type { Interference, Intervention } from './intervention';

/** What the tap did, as a row's label and as a clause. */
function wordsFor({ kind, dir, subject, at, partner }: Intervention): [label: string, deed: string] {
  const [verb, number] = kind.split(' ');
  const receiver = dir === 'out' ? 'server' : 'client';
  const waited = duration(at - (partner?.at ?? at));
  const failedWith = (failure: string): string =>
    `${subject.endsWith(' request') ? 'answered' : 'replaced'} ${subject} with ${failure}`;
  switch (verb) {
    case 'hold':
      return ['held', `held ${subject}`];
    case 'delay':
      return [`delayed ${duration(Number(number))}`, `delayed ${subject}`];
    case 'forward':
      return [`forwarded after ${waited}`, `kept ${subject} back for ${waited}`];
    case 'abandon':
      return [`given up after ${waited}`, `kept ${subject} back until its call was given up`];
    case 'edit':
      return ['edited', `edited ${subject}`];
    case 'reply':
      return [`answered for the ${receiver}`, `answered ${subject} in the ${receiver}’s place`];
    case 'error':
      return [`failed with error ${number}`, failedWith(`error ${number}`)];
    case 'status':
      return [`failed with HTTP ${number}`, failedWith(`HTTP ${number}`)];
    case 'cut':
      return ['cut off', `cut the connection at ${subject}`];
    case 'duplicate':
      return ['duplicated', `sent ${subject} twice`];
    case 'cancel':
      return ['cancelled', `cancelled ${subject}`];
    default:
      return ['dropped', `dropped ${subject}`];
  }
}

/** Call this before a hold has ended, since its `partner` then changes. */
export function interventionCaption(intervention: Intervention): Caption {
  const { kind, subject, reason, at, partner } = intervention;
  const isSaid = kind === 'forward' || kind === 'abandon';
  const waited = partner && !isSaid && `after ${duration(at - partner.at)}`;
  return {
    label: wordsFor(intervention)[0],
    summary: joined(subject.replace(/^the /, ''), waited, oneLine(reason)),
  };
}

export const deedOf = (intervention: Intervention): string => `Wirelens ${wordsFor(intervention)[1]}.`;

/** What a card and a result say of their operation, and the row to look at. */
export interface SteppedIn {
  text: string;
  row: number;
  /** The outcome may be Wirelens's work. */
  isAltered: boolean;
}

export function steppedIn({ open, alteration, latest, count }: Interference, isLive: boolean): SteppedIn {
  const [waiting] = open;
  const isAltered = alteration !== undefined;
  if (waiting && isLive) {
    const text = `Wirelens is ${waiting.kind === 'hold' ? 'holding' : 'delaying'} ${waiting.subject}.`;
    return { text, row: waiting.row, isAltered };
  }
  const shown = alteration ?? latest;
  const times = count > 1 ? ` ${counted(count, 'time')}` : '';
  const text = `Wirelens stepped in${times}: it ${count > 1 ? 'last ' : ''}${wordsFor(shown)[1]}.`;
  return { text, row: shown.row, isAltered };
}
